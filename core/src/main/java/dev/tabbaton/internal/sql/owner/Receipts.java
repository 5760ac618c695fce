package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The outcomes of calls, stored by the commit that applies them, so that a call which is sent again
 * is answered and not run again. There is one row for each client in each commit.
 *
 * <p>A row goes once its client has confirmed it or left. One whose client went without a word, and
 * may only be frozen, goes by age. The user can set the wall clock, so age is measured on a clock
 * of the database's own, which runs only while it is open and never goes back.
 *
 * <p>The table's name starts with {@code sqlite_}, so tools pass over it and nobody can drop it,
 * and ends with the format's version.
 */
final class Receipts {
  private static final String FAMILY = "sqlite_tab_baton_";
  private static final String TABLE = FAMILY + "1";

  /** How far the clock runs between two prunings. */
  private static final double STEP = 3_600_000;

  /** A day, and the two steps by which a client's {@link #stamp} can lag. */
  private static final double RETENTION = 26 * STEP;

  /** The row whose time is the one up to which receipts have been pruned. */
  private static final String WATERMARK = "";

  private static final String INSERT = "REPLACE INTO " + TABLE + " VALUES (?, ?, ?, ?, ?, ?, ?)";
  private static final String UP_TO = " WHERE client = ? AND last <= ?";
  private static final String DELETE = "DELETE FROM " + TABLE + UP_TO;

  /** The row stays, for its counters. */
  private static final String BLANK =
      "UPDATE " + TABLE + " SET outcomes = x''" + UP_TO + " AND length(outcomes) > 0";

  private final Sqlite sqlite;
  private final Values values;
  private final Clock clock;

  /** What clients with no session had confirmed: everything, if they have left for good. */
  private final Map<String, Double> absent = new LinkedHashMap<>();

  /** The app's own setting. */
  private final String secureDelete;

  private double prunedUpTo;
  private double stamp;
  private double time;

  /** When {@link #time} last moved, on {@code Clock.now}. */
  private double tickedAt;

  /** The stamp that the open transaction stores, or 0. */
  private double nextStamp;

  /** Creates the table if there is none. */
  Receipts(Sqlite sqlite, Values values, Clock clock) {
    this.sqlite = sqlite;
    this.values = values;
    this.clock = clock;
    secureDelete = List.of("OFF", "ON", "FAST").get((int) sqlite.number("PRAGMA secure_delete"));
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
    readClock();
  }

  private void readClock() {
    prunedUpTo = sqlite.number("SELECT at FROM " + TABLE + " WHERE client = ''");
    stamp = Math.max(prunedUpTo + RETENTION, sqlite.number("SELECT max(at) FROM " + TABLE));
    time = stamp;
    tickedAt = clock.now();
  }

  /** No later owner stores a receipt with an earlier time than this. */
  double stamp() {
    return stamp;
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
  void recover(Caller caller, Sqlite via) {
    SqlStatement select =
        via.own(
            "SELECT last_rowid, changes, total_changes, outcomes, last FROM "
                + TABLE
                + " WHERE client = ? ORDER BY total_changes, last");
    absent.remove(caller.session.client());
    select.bindText(1, caller.session.client());
    via.finish(
        select,
        row -> {
          caller.counters =
              new Caller.Counters(
                  row.columnLong(0), (int) row.columnDouble(1), (int) row.columnDouble(2));
          Outcome.decode(
              Sqlite.bytes(row, 3),
              values,
              outcome -> {
                caller.recovered.put((long) outcome.sequence(), outcome);
                noteExposure(caller, outcome, row.columnDouble(4));
              });
        });
  }

  private static void noteExposure(Caller caller, Outcome outcome, double last) {
    if (outcome.isTelling()) {
      caller.lastExposed = Math.max(caller.lastExposed, last);
    }
  }

  /** Whether a call that has no receipt could have had one. */
  boolean mayHavePruned(Call call) {
    return call.stamp() <= prunedUpTo;
  }

  /**
   * Stores {@code outcomes} in the open transaction, with the client's unconfirmed errors: a call
   * that ran again after this commit would see writes that were made after it.
   *
   * @param overwrite whether there is room to write zeros over what it replaces
   */
  void store(Caller caller, List<Outcome> outcomes, boolean overwrite) {
    keepTime();
    List<Outcome> all = new ArrayList<>(caller.unstored);
    all.addAll(outcomes);
    double last = 0;
    for (Outcome outcome : all) {
      last = Math.max(last, outcome.sequence());
    }
    String client = caller.session.client();
    erase(
        overwrite && caller.lastExposed > 0,
        () -> change(DELETE, client, caller.session.confirmed()));
    for (Outcome outcome : all) {
      noteExposure(caller, outcome, last);
    }
    insert(client, last, time, caller.counters, Outcome.encode(all, values));
  }

  void noteAbsent(String client, double confirmed) {
    absent.put(client, confirmed);
  }

  /** Removes every confirmed outcome in the open transaction. Gives whether there was any. */
  boolean sweep(List<Session> sessions, boolean overwrite) {
    int before = sqlite.connection.totalChanges();
    erase(
        overwrite,
        () -> {
          sessions.forEach(session -> change(BLANK, session.client(), session.confirmed()));
          absent.forEach(
              (client, upTo) ->
                  change(upTo == Double.POSITIVE_INFINITY ? DELETE : BLANK, client, upTo));
        });
    if (sqlite.connection.totalChanges() == before) {
      return false;
    }
    keepTime();
    return true;
  }

  /** What {@link #sweep} did has been committed, or has found no room and is left to pruning. */
  void swept(List<Session> sessions) {
    absent.clear();
    for (Session session : sessions) {
      Caller caller = Caller.of(session);
      if (caller.lastExposed <= session.confirmed()) {
        caller.lastExposed = 0;
      }
    }
  }

  private void erase(boolean overwrite, Runnable removal) {
    if (!overwrite) {
      removal.run();
      return;
    }
    sqlite.once("PRAGMA secure_delete = ON");
    try {
      removal.run();
    } finally {
      sqlite.once("PRAGMA secure_delete = " + secureDelete);
    }
  }

  /**
   * Moves the clock on, and after each step prunes. The watermark is also brought up to date by an
   * owner's first change, since the row that it read the time from may be about to go.
   */
  private void keepTime() {
    double now = clock.now();
    time = Math.min(time + now - tickedAt, stamp + STEP);
    tickedAt = now;
    boolean stepped = time == stamp + STEP;
    if (nextStamp == 0 && (stepped || prunedUpTo < stamp - RETENTION)) {
      nextStamp = stepped ? time : stamp;
      double upTo = nextStamp - RETENTION;
      sqlite.once("DELETE FROM " + TABLE + " WHERE at <= " + (long) upTo);
      insert(WATERMARK, 0, upTo, Caller.Counters.ZERO, Outcome.NOTHING);
    }
  }

  void committed() {
    if (nextStamp != 0) {
      stamp = nextStamp;
      prunedUpTo = stamp - RETENTION;
      nextStamp = 0;
    }
  }

  void rolledBack() {
    nextStamp = 0;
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
    other.readClock();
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

  private void change(String sql, String client, double upTo) {
    SqlStatement statement = sqlite.own(sql);
    statement.bindText(1, client);
    statement.bindDouble(2, upTo);
    sqlite.finish(statement, row -> {});
  }
}
