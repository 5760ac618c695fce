package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.files.BufferedFile;
import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One open SQLite database, with the library's own statements and its one transaction. */
final class Sqlite {
  final SqlConnection connection;
  final StatementCache statements = new StatementCache();
  private final Values values;
  private final BufferedFile wal;
  private final Map<String, SqlStatement> own = new HashMap<>();

  /** Puts back what a script may set for its duration. */
  private final List<String> baseline = new ArrayList<>();

  private boolean unsettled;
  private boolean schemaTouched;
  private int schemaGeneration;

  /**
   * {@code pragmas} is a list of names and values, or null for a file whose schema cannot be
   * parsed.
   */
  Sqlite(
      SqlEngine engine, Values values, Store store, @Nullable Value pragmas, Runnable onFileUse) {
    this.values = values;
    wal = new BufferedFile(store.wal(), onFileUse);
    connection = engine.open(new BufferedFile(store.main(), onFileUse), wal, store.journal());
    try {
      // With no shared memory, a WAL database opens only in exclusive mode.
      once("PRAGMA locking_mode = EXCLUSIVE");
      if (pragmas == null) {
        once("PRAGMA writable_schema = ON");
        return;
      }
      once("PRAGMA page_size = 4096");
      once("PRAGMA temp_store = MEMORY");
      once("PRAGMA journal_size_limit = 8388608");
      once("PRAGMA foreign_keys = ON");
      boolean shaped = false;
      for (int i = 0; i < pragmas.size(); i += 2) {
        shaped |= Pragmas.firstWord(pragmas.at(i).asString()).equals("auto_vacuum");
        apply(pragmas.at(i).asString(), pragmas.at(i + 1).asString());
      }
      once("PRAGMA synchronous = FULL");
      // It lets VACUUM shrink the file where there is no room for a copy. An existing database
      // takes it on at its next VACUUM.
      if (!shaped && number("PRAGMA auto_vacuum") == 0) {
        once("PRAGMA auto_vacuum = INCREMENTAL");
      }
      once("PRAGMA journal_mode = WAL");
      baseline.add("PRAGMA legacy_alter_table = " + (int) number("PRAGMA legacy_alter_table"));
      baseline.add("PRAGMA writable_schema = RESET");
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private void apply(String name, String value) {
    String assignment = Pragmas.assignment(name, value);
    List<String> known = new ArrayList<>();
    each("PRAGMA pragma_list", row -> known.add(text(row, 0)));
    if (!known.contains(Pragmas.firstWord(name))) {
      throw new BatonException(Code.MISUSE, "SQLite has no pragma named " + name + ".");
    }
    once(assignment);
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
  void settingChanged() {
    unsettled = true;
  }

  /** Statements may now compile to other programs, which read and write other tables. */
  void programsChanged() {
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
    double[] number = {0};
    each(sql, row -> number[0] = row.columnDouble(0));
    return number[0];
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

  private void settle() {
    if (unsettled) {
      unsettled = false;
      schemaGeneration++;
      baseline.forEach(this::once);
    }
  }
}
