package dev.tabbaton.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.calls.Call;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;

/**
 * The outcomes of calls, stored by the commit that applies them, so that a call which is sent again
 * is answered and not run again. There is one row for each client in each commit.
 *
 * <p>The table's name starts with {@code sqlite_}, so tools pass over it and nobody can drop it,
 * and ends with the format's version.
 */
final class Receipts {
  private static final String FAMILY = "sqlite_tab_baton_";
  private static final String TABLE = FAMILY + "1";

  /** How long a client that went without a word, and may only be frozen, keeps its receipts. */
  private static final double RETENTION = 24 * 3_600_000.0;

  private static final double PRUNE_EVERY = 3_600_000;

  /** The row whose time is that of the newest receipt ever pruned. */
  private static final String WATERMARK = "";

  private static final String INSERT = "REPLACE INTO " + TABLE + " VALUES (?, ?, ?, ?, ?, ?, ?)";
  private static final String DELETE = "DELETE FROM " + TABLE + " WHERE client = ? AND last <= ?";

  private final Sqlite sqlite;
  private final Values values;
  private final Clock clock;
  private final List<String> departed = new ArrayList<>();
  private double prunedUpTo;
  private double pruneAt;

  /** Creates the table if there is none. */
  Receipts(Sqlite sqlite, Values values, Clock clock) {
    this.sqlite = sqlite;
    this.values = values;
    this.clock = clock;
    List<String> tables = tablesIn(sqlite);
    if (tables.isEmpty()) {
      sqlite.once("PRAGMA writable_schema = ON");
      sqlite.once(
          "CREATE TABLE "
              + TABLE
              + " (client TEXT, last INTEGER, at INTEGER, last_rowid INTEGER, changes INTEGER,"
              + " total_changes INTEGER, outcomes BLOB, PRIMARY KEY (client, last)) WITHOUT ROWID");
      sqlite.once("PRAGMA writable_schema = OFF");
    } else if (!tables.contains(TABLE)) {
      throw new BatonException(
          Code.OUTDATED, "It was written by a newer release of Tab Baton. Reload this tab.");
    }
    prunedUpTo = sqlite.number("SELECT at FROM " + TABLE + " WHERE client = ''");
  }

  /** Takes every trace of receipts out of a copy of a database. */
  static void removeFrom(Sqlite copy) {
    copy.once("PRAGMA secure_delete = ON");
    for (String table : tablesIn(copy)) {
      // SQLite drops no table with a reserved name, so it gets an ordinary one first.
      String name = "tab_baton_dropped";
      copy.once("PRAGMA writable_schema = ON");
      SqlStatement rename =
          copy.own(
              "UPDATE sqlite_schema SET name = ?1, tbl_name = ?1, sql = replace(sql, ?2, ?1)"
                  + " WHERE name = ?2");
      rename.bindText(1, name);
      rename.bindText(2, table);
      copy.finish(rename, row -> {});
      copy.once("PRAGMA writable_schema = RESET");
      copy.once("DROP TABLE " + name);
    }
  }

  private static List<String> tablesIn(Sqlite sqlite) {
    List<String> tables = new ArrayList<>();
    sqlite.each(
        "SELECT name FROM sqlite_schema WHERE name GLOB '" + FAMILY + "*'",
        row -> tables.add(sqlite.text(row, 0)));
    return tables;
  }

  /**
   * Gives a new session what its client's earlier ones left. Sequence numbers alone do not say
   * which row is the latest, since a commit goes ahead of the calls that wait behind its
   * transaction.
   */
  void recover(Caller caller) {
    SqlStatement select =
        sqlite.own(
            "SELECT last_rowid, changes, total_changes, outcomes FROM "
                + TABLE
                + " WHERE client = ? ORDER BY total_changes, last");
    select.bindText(1, caller.session.client());
    sqlite.finish(
        select,
        row -> {
          caller.counters =
              new Caller.Counters(
                  row.columnLong(0), (int) row.columnDouble(1), (int) row.columnDouble(2));
          Outcome.decode(
              Sqlite.bytes(row, 3),
              values,
              outcome -> caller.recovered.put((long) outcome.sequence(), outcome));
        });
  }

  /** Whether a call that has no receipt could have had one. */
  boolean mayHavePruned(Call call) {
    return call.firstSentAt() <= prunedUpTo;
  }

  /**
   * Stores {@code outcomes} in the open transaction, with the client's earlier unconfirmed ones: a
   * read that ran again after this commit would see writes that were made after it.
   */
  void store(Caller caller, List<Outcome> outcomes) {
    caller.forgetConfirmed();
    List<Outcome> all = new ArrayList<>(caller.unstored);
    all.addAll(outcomes);
    double last = 0;
    for (Outcome outcome : all) {
      last = Math.max(last, outcome.sequence());
    }
    delete(caller.session.client(), caller.session.confirmed());
    insert(
        caller.session.client(),
        last,
        clock.wallTime(),
        caller.counters,
        Outcome.encode(all, values));
  }

  /** The client will not return. Its rows go with a later commit. */
  void forget(Caller caller) {
    if (departed.size() < 1_000) {
      departed.add(caller.session.client());
    }
  }

  /** Drops, in the open transaction, the rows that nobody will ask for. */
  void tidy() {
    while (!departed.isEmpty()) {
      delete(departed.remove(departed.size() - 1), Double.POSITIVE_INFINITY);
    }
    double now = clock.wallTime();
    if (now >= pruneAt) {
      pruneAt = now + PRUNE_EVERY;
      String old = " FROM " + TABLE + " WHERE client <> '' AND at < " + (long) (now - RETENTION);
      double newest = sqlite.number("SELECT max(at)" + old);
      if (newest > 0) {
        prunedUpTo = Math.max(prunedUpTo, newest);
        sqlite.once("DELETE" + old);
        insert(WATERMARK, 0, prunedUpTo, Caller.Counters.ZERO, Outcome.NOTHING);
      }
    }
  }

  /** Carries every row over to the database that will replace this one. */
  void copyTo(Receipts other) {
    sqlite.each(
        "SELECT * FROM " + TABLE,
        row ->
            other.insert(
                sqlite.text(row, 0),
                row.columnDouble(1),
                row.columnDouble(2),
                Caller.Counters.ZERO,
                Sqlite.bytes(row, 6)));
  }

  private void insert(
      String client, double last, double at, Caller.Counters counters, byte[] outcomes) {
    SqlStatement insert = sqlite.own(INSERT);
    insert.bindText(1, client);
    insert.bindDouble(2, last);
    insert.bindDouble(3, Math.ceil(at));
    insert.bindLong(4, counters.lastRowid());
    insert.bindDouble(5, counters.changes());
    insert.bindDouble(6, counters.total());
    insert.bindBlob(7, outcomes);
    sqlite.finish(insert, row -> {});
  }

  private void delete(String client, double upTo) {
    SqlStatement delete = sqlite.own(DELETE);
    delete.bindText(1, client);
    delete.bindDouble(2, upTo);
    sqlite.finish(delete, row -> {});
  }
}
