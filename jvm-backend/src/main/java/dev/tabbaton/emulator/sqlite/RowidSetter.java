package dev.tabbaton.emulator.sqlite;

/**
 * {@code sqlite3_set_last_insert_rowid}, which the driver lacks. It inserts that rowid into an
 * attached scratch table, and keeps the insert out of the change counts.
 */
final class RowidSetter {
  private final Sqlite sqlite;
  private int ownInserts;
  private long totalAfterOwn = -1;
  private int changesBeforeOwn;

  RowidSetter(Sqlite sqlite) {
    this.sqlite = sqlite;
    sqlite.run(
        () ->
            sqlite.db._exec(
                "ATTACH ':memory:' AS emulator; PRAGMA emulator.page_size = 512;"
                    + "CREATE TABLE emulator.emulated_rowid(one UNIQUE)"));
  }

  long get() {
    return sqlite.scalar("SELECT last_insert_rowid()");
  }

  void set(long rowid) {
    if (rowid != get()) {
      changesBeforeOwn = changes();
      String sql = "REPLACE INTO emulator.emulated_rowid(rowid, one) VALUES (?, 1)";
      sqlite.invoke(Sqlite.BIND_LONG, sqlite.cached(sql), 1, rowid);
      sqlite.scalar(sql);
      ownInserts++;
      totalAfterOwn = sqlite.db.total_changes();
    }
  }

  int changes() {
    long real = sqlite.db.changes();
    return real == 1 && sqlite.db.total_changes() == totalAfterOwn ? changesBeforeOwn : (int) real;
  }

  int totalChanges() {
    return (int) sqlite.db.total_changes() - ownInserts;
  }
}
