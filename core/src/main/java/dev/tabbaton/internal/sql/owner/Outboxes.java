package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.wire.OutboxTables;

/**
 * The owner's small part in outboxes. Making their tables here lets an entry be added in one call,
 * in its place in the order.
 */
final class Outboxes {
  private final Sqlite sqlite;
  private int seenAt = -1;

  Outboxes(Sqlite sqlite) {
    this.sqlite = sqlite;
  }

  /** Gives whether it had to make them. */
  boolean ensureTables() {
    boolean missing = seenAt != sqlite.schemaGeneration() && !areIn(sqlite);
    if (missing) {
      sqlite.schemaChanged();
      int writable = (int) sqlite.number("PRAGMA writable_schema");
      sqlite.once("PRAGMA writable_schema = ON");
      try {
        sqlite.once(
            "CREATE TABLE "
                + OutboxTables.HEADS
                + " (name TEXT PRIMARY KEY, format, era, cursor, stamp, asked DEFAULT 0, done DEFAULT 0, tried DEFAULT 0,"
                + " wanted DEFAULT 1, failures DEFAULT 0, failed_at DEFAULT 0, failed_push DEFAULT 0, back_off DEFAULT 0,"
                + " retry_after DEFAULT 0, error) WITHOUT ROWID");
        sqlite.once(
            "CREATE TABLE "
                + OutboxTables.ENTRIES
                + " (outbox, refused, place, key, attempts, error, mutation, UNIQUE (outbox, refused, place))");
      } finally {
        sqlite.once("PRAGMA writable_schema = " + writable);
      }
    }
    seenAt = sqlite.schemaGeneration();
    return missing;
  }

  /**
   * The outboxes of an import run at once, and nothing that was begun before it counts for them.
   */
  static void restart(Sqlite staged, String era) {
    if (areIn(staged)) {
      staged.once(
          "UPDATE "
              + OutboxTables.HEADS
              + " SET era = '"
              + era
              + "', stamp = '"
              + era
              + "', wanted = 1, back_off = 0, retry_after = 0");
    }
  }

  private static boolean areIn(Sqlite sqlite) {
    return sqlite.number(
            "SELECT count(*) FROM sqlite_schema WHERE name = '" + OutboxTables.HEADS + "'")
        > 0;
  }
}
