package dev.tabbaton.platform;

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

  /** Does now, with no file, what would make the first statements slow. */
  default void rehearse() {}
}
