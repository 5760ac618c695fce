package dev.tabbaton.platform;

/** SQLite, on files that are already open. */
public interface SqlEngine {
  /** Reads nothing yet: a damaged file shows at the first statement. It never closes the files. */
  SqlConnection open(SyncFile database, SyncFile wal, SyncFile journal);

  /** Does now, with no file, what would make the first statements slow. */
  default void rehearse() {}
}
