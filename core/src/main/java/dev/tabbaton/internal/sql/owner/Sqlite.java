package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.BlockCache;
import dev.tabbaton.internal.files.CachedFile;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a SQLite database, with the library's own statements and its one transaction.
 */
final class Sqlite {
  /** All of a database's connections share this much, so each needs little of its own. */
  private static final int SHARED_CACHE = 48 << 20;

  /** It is also how much SQLite sorts at a go, with no chance to pause. */
  private static final int OWN_CACHE_KIB = 2048;

  /** How many changed pages a transaction keeps, so that it does not log each again and again. */
  private static final int CHANGED_KIB = 32_768;

  /** What every connection of one owner needs. */
  record Context(SqlEngine engine, Values values, Clock clock, OwnerContext owner) {
    void showLife() {
      owner.beat(clock.now());
    }
  }

  final SqlConnection connection;
  final Pacer pacer;

  private final boolean writes;

  /** Statements that left the cache, perhaps while this connection was busy. */
  final List<Prepared> evicted = new ArrayList<>();

  private final Context context;
  private final Values values;
  private final CachedFile wal;
  private final @Nullable Value pragmas;
  private final Map<String, SqlStatement> own = new HashMap<>();

  /** The values that the {@code pragmas} option gives, by name. */
  private final Map<String, String> usual = new HashMap<>();

  /** The pragmas that a script has set, which are put back when its transaction ends. */
  private final Set<String> unsettled = new HashSet<>();

  private boolean schemaTouched;
  private int schemaGeneration;

  /**
   * {@code pragmas} is a list of names and values, or null for a file whose schema cannot be
   * parsed.
   */
  static Sqlite open(Context context, Store store, @Nullable Value pragmas) {
    BlockCache cache = new BlockCache(SHARED_CACHE, context::showLife);
    CachedFile wal = new CachedFile(cache, store.wal(), true);
    SqlConnection connection =
        context.engine.open(new CachedFile(cache, store.main(), false), wal, store.journal());
    return new Sqlite(context, connection, wal, pragmas, true);
  }

  Sqlite openReader() {
    return new Sqlite(context, connection.openReader(), wal, pragmas, false);
  }

  private Sqlite(
      Context context,
      SqlConnection connection,
      CachedFile wal,
      @Nullable Value pragmas,
      boolean writes) {
    this.context = context;
    this.values = context.values;
    this.connection = connection;
    this.wal = wal;
    this.pragmas = pragmas;
    this.writes = writes;
    pacer = new Pacer(context.clock, context.owner, connection);
    try {
      if (pragmas == null) {
        once("PRAGMA writable_schema = ON");
      } else {
        configure(pragmas);
      }
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private void configure(Value options) {
    once("PRAGMA page_size = 4096");
    once("PRAGMA temp_store = FILE");
    once("PRAGMA journal_size_limit = 8388608");
    once("PRAGMA foreign_keys = ON");
    once("PRAGMA cache_spill = -" + CHANGED_KIB);
    usual.put("foreign_keys", "on");
    for (int i = 0; i < options.size(); i += 2) {
      usual.put(Pragmas.firstWord(options.at(i).asString()), options.at(i + 1).asString());
      apply(options.at(i).asString(), options.at(i + 1).asString());
    }
    once("PRAGMA synchronous = FULL");
    if (!usual.containsKey("cache_size")) {
      once("PRAGMA cache_size = -" + OWN_CACHE_KIB);
    }
    if (writes) {
      // It lets VACUUM shrink the file where there is no room for a copy. An existing database
      // takes it on at its next VACUUM.
      if (!usual.containsKey("auto_vacuum") && number("PRAGMA auto_vacuum") == 0) {
        once("PRAGMA auto_vacuum = INCREMENTAL");
      }
      once("PRAGMA journal_mode = WAL");
    }
  }

  private void apply(String name, String value) {
    String assignment = Pragmas.assignment(name, value);
    List<String> known = new ArrayList<>();
    each("PRAGMA pragma_list", row -> known.add(text(row, 0)));
    if (!known.contains(Pragmas.firstWord(name))) {
      throw new BatonException(Code.MISUSE, "SQLite has no pragma named " + name + ".");
    }
    try {
      // No other worker can open the files, whatever the locking mode, and readers need the normal
      // one.
      if (!Pragmas.firstWord(name).equals("locking_mode")) {
        once(assignment);
      }
    } catch (SqlException e) {
      // What is stored in the database has been set by the connection that writes.
      if (writes || !e.sqliteCode().equals("SQLITE_READONLY")) {
        throw e;
      }
    }
  }

  /** Changes whenever what was learned about the schema may no longer hold. */
  int schemaGeneration() {
    return schemaGeneration;
  }

  void schemaChanged() {
    schemaGeneration++;
    schemaTouched = true;
  }

  /** A script has changed a setting, which lasts until the transaction ends. */
  void settingChanged(String pragma) {
    unsettled.add(pragma);
  }

  /** Whether a pragma that is on or off has this value anyway. It uses no connection. */
  boolean isUsually(String pragma, String argument) {
    return Pragmas.isOff(argument)
        == Pragmas.isOff(Pragmas.firstWord(usual.getOrDefault(pragma, "off")));
  }

  /** Statements may now compile to other programs, which read and write other tables. */
  void programsChanged() {
    schemaGeneration++;
  }

  /**
   * Another connection has changed the schema or its statistics. By itself SQLite finds that out
   * only in running a statement that reads a table, and never finds new statistics.
   */
  void forgetSchema() {
    once("PRAGMA writable_schema = RESET");
    schemaGeneration++;
  }

  void begin() {
    schemaTouched = false;
    run("BEGIN");
  }

  void commit() {
    run("COMMIT");
    settle();
  }

  /** The same, with pauses, since it may have much to write and then a checkpoint to make. */
  Promise<Void> commitSlowly() {
    SqlStatement commit = own("COMMIT");
    return pacer
        .during(
            null, context.clock.now(), Double.POSITIVE_INFINITY, true, () -> commit.run(() -> true))
        .always(commit::reset)
        .then(
            committed -> {
              settle();
              return Promise.done();
            });
  }

  /** Whether the open transaction, or else the last, has changed the schema. */
  boolean hasTouchedSchema() {
    return schemaTouched;
  }

  /** Also after SQLite has rolled back by itself. */
  void rollback() {
    if (connection.inTransaction()) {
      run("ROLLBACK");
    }
    wal.discard();
    undone();
    settle();
  }

  /** Opens a savepoint, for {@link #keep} or {@link #undo}. */
  void mark() {
    run("SAVEPOINT tab_baton_call");
  }

  void keep() {
    run("RELEASE tab_baton_call");
  }

  void undo() {
    run("ROLLBACK TO tab_baton_call");
    keep();
    undone();
  }

  /** How many of the log's frames the next transaction would write after. */
  int framesInLog() {
    int[] frames = {0};
    finish(
        own("PRAGMA wal_checkpoint(NOOP)"),
        row ->
            frames[0] = row.columnDouble(1) > row.columnDouble(2) ? (int) row.columnDouble(1) : 0);
    return frames[0];
  }

  /** Copies the whole log into the main file, so that the next transaction writes over it. */
  void backfill() {
    once("PRAGMA wal_checkpoint(PASSIVE)");
  }

  /** The same, and empties the log. */
  void checkpoint() {
    once("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  int version() {
    return (int) number("PRAGMA user_version");
  }

  /** One of our own statements, compiled once. Bind it, then {@link #finish} it. */
  SqlStatement own(String sql) {
    SqlStatement statement = own.get(sql);
    if (statement == null) {
      statement = connection.prepare(sql);
      own.put(sql, statement);
    }
    return statement;
  }

  void run(String sql) {
    finish(own(sql), row -> {});
  }

  void finish(SqlStatement statement, Consumer<SqlStatement> onRow) {
    try {
      while (statement.step()) {
        onRow.accept(statement);
      }
    } finally {
      statement.reset();
    }
  }

  void once(String sql) {
    each(sql, row -> {});
  }

  /** Compiles, runs and drops a statement. */
  void each(String sql, Consumer<SqlStatement> onRow) {
    SqlStatement statement = connection.prepare(sql);
    try {
      finish(statement, onRow);
    } finally {
      statement.close();
    }
  }

  double number(String sql) {
    double[] found = {0};
    each(sql, row -> found[0] = row.columnDouble(0));
    return found[0];
  }

  /** The same as {@link #each}, with pauses and a deadline. */
  Promise<Void> eachSlowly(String sql, double deadline, Consumer<SqlStatement> onRow) {
    SqlStatement statement = connection.prepare(sql);
    BooleanSupplier take =
        () -> {
          onRow.accept(statement);
          return true;
        };
    pacer.setStoppable(true);
    return pacer
        .during(null, context.clock.now(), deadline, true, () -> statement.run(take))
        .always(statement::close);
  }

  String text(SqlStatement row, int column) {
    byte[] utf8 = bytes(row, column);
    return values.decode(utf8, 0, utf8.length);
  }

  static byte[] bytes(SqlStatement row, int column) {
    byte[] bytes = new byte[row.columnSize(column)];
    row.copyColumn(bytes, 0);
    return bytes;
  }

  /** Part of the transaction was undone, and with it perhaps a change of the schema. */
  void undone() {
    schemaGeneration += schemaTouched ? 1 : 0;
  }

  /** Leaves nothing of a transaction on the connection, where the next tab's call would meet it. */
  private void settle() {
    if (schemaTouched && number("SELECT count(*) FROM pragma_database_list") > 1) {
      // A change of this setting closes the temporary database, with all that is in it.
      int store = (int) number("PRAGMA temp_store");
      once("PRAGMA temp_store = " + (store + 1) % 3);
      once("PRAGMA temp_store = " + store);
      schemaGeneration++;
    }
    if (!unsettled.isEmpty()) {
      for (String pragma : unsettled) {
        once(Pragmas.assignment(pragma, usual.getOrDefault(pragma, "off")));
      }
      unsettled.clear();
      forgetSchema();
    }
  }
}
