package dev.tabbaton.platform;

import java.util.function.Supplier;

/** SQLite, on files that are already open. */
public interface SqlEngine {
  /**
   * SQLite ran out of stack, and was left in the middle of its work. Every later use throws this
   * too.
   */
  final class StackOverflow extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StackOverflow() {
      super("SQLite ran out of stack.");
    }
  }

  /** Reads nothing yet: a damaged file shows at the first statement. It never closes the files. */
  SqlConnection open(SyncFile database, SyncFile wal, SyncFile journal);

  /**
   * Where SQLite gets an empty file for what is too large for memory. It closes each when it has
   * done.
   */
  default void useTemporaryFiles(Supplier<SyncFile> files) {}

  /** Does now, with no file, what would make the first statements slow. */
  default void rehearse() {}
}
