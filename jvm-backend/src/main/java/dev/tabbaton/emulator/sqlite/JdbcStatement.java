package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.core.Codes;

/** A statement. The few pragmas that concern files are answered here, not by SQLite. */
final class JdbcStatement implements SqlStatement {
  private static final Pattern START =
      Pattern.compile(
          "(?:\\s|;|--[^\\n]*|/\\*.*?\\*/)*+(\\w*)\\s*(?:main\\.)?(\\w*)", Pattern.DOTALL);

  private final JdbcConnection connection;
  private final Sqlite sqlite;
  private final String sql;
  private final String verb;
  private final String pragma;
  private final boolean onlyCounts;
  private int generation;
  private long pointer;
  private boolean started;
  private byte[] column = new byte[0];

  JdbcStatement(JdbcConnection connection, String text) {
    this.connection = connection;
    this.sqlite = connection.sqlite;
    boolean wasPinned = connection.pinned;
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher start = START.matcher(lower);
    verb = start.lookingAt() ? start.group(1) : "";
    pragma = verb.equals("pragma") ? start.group(2) : "";
    onlyCounts = lower.contains("(noop)");
    connection.mayDefer |= lower.contains("defer");
    sql =
        switch (pragma) {
          case "journal_mode" -> "SELECT 'wal' AS journal_mode";
          case "wal_checkpoint" -> "SELECT 0 AS busy, ? AS log, 0 AS checkpointed";
          default -> text;
        };
    try {
      pointer();
    } finally {
      if (!wasPinned) {
        connection.afterReset();
      }
    }
  }

  private long pointer() {
    connection.beforeStatement();
    if (generation != connection.generation) {
      pointer = sqlite.prepare(sql);
      generation = connection.generation;
    }
    return pointer;
  }

  @Override
  public void bindNull(int parameter) {
    check(sqlite.invoke(Sqlite.BIND_NULL, pointer(), parameter));
  }

  @Override
  public void bindLong(int parameter, long value) {
    bind(Sqlite.BIND_LONG, parameter, value);
  }

  @Override
  public void bindDouble(int parameter, double value) {
    bind(Sqlite.BIND_DOUBLE, parameter, value);
  }

  @Override
  public void bindText(int parameter, String value) {
    bind(Sqlite.BIND_TEXT, parameter, value);
  }

  @Override
  public void bindBlob(int parameter, byte[] value) {
    bind(Sqlite.BIND_BLOB, parameter, value);
  }

  @Override
  public boolean step() {
    return begin() && end(connection.step(pointer));
  }

  @Override
  public Promise<Void> run(BooleanSupplier onRow) {
    if (verb.equals("commit")) {
      // A real one may pause on either side of its flush.
      return connection
          .pause()
          .then(before -> SqlStatement.super.run(onRow))
          .then(done -> connection.pause());
    } else if (!connection.canPause()) {
      return SqlStatement.super.run(onRow);
    } else if (!begin()) {
      return Promise.done();
    }
    int[] code = {0};
    Runnable steps =
        () -> {
          do {
            code[0] = connection.step(pointer);
          } while (code[0] == Codes.SQLITE_ROW && onRow.getAsBoolean());
        };
    return connection.drive(steps).map(done -> end(code[0])).toVoid();
  }

  /** False if there is nothing to run. */
  private boolean begin() {
    if (pointer() == 0) {
      return false;
    }
    if (!started && pragma.equals("wal_checkpoint")) {
      if (connection.inTransaction()) {
        throw new SqlException("SQLITE_LOCKED", "database table is locked", null);
      }
      if (!onlyCounts) {
        connection.checkpoint();
      }
      bindLong(1, connection.framesInLog());
    } else if (verb.equals("commit")) {
      connection.seams.beforeCommit();
    }
    return true;
  }

  /** Whether the step gave a row. */
  private boolean end(int code) {
    started = code == Codes.SQLITE_ROW;
    if (started) {
      return true;
    }
    if (code != Codes.SQLITE_DONE) {
      SqlException error = sqlite.error(code);
      connection.inTransaction = null;
      connection.afterStatement();
      throw error;
    }
    if (List.of("begin", "savepoint", "release", "rollback").contains(verb)) {
      connection.seams.ran(verb, sql);
    }
    switch (verb) {
      case "begin", "savepoint" -> connection.inTransaction = true;
      case "commit", "end" -> connection.inTransaction = false;
      case "rollback", "release" -> connection.inTransaction = null;
      case "vacuum" -> connection.committed = true;
      default -> {}
    }
    connection.committed |= pragma.equals("journal_mode") && !connection.inTransaction();
    if (pragma.equals("synchronous")) {
      connection.flushes = sqlite.scalar("SELECT * FROM pragma_synchronous") >= 2;
    }
    connection.committed |= verb.equals("commit") && connection.seams.exist();
    connection.afterStatement();
    return false;
  }

  @Override
  public void reset() {
    if (connection.isParked()) {
      return; // It follows a use that was refused, which is the error to show.
    }
    started = false;
    if (isLive()) {
      connection.reset(pointer);
      sqlite.db.clear_bindings(pointer);
      try {
        connection.persist();
      } catch (SqlException ignored) {
        // The commit is undone, and a reset has no way to say so.
      }
      connection.afterReset();
    }
  }

  @Override
  public int columnCount() {
    return sqlite.db.column_count(pointer());
  }

  @Override
  public String columnName(int index) {
    return sqlite.db.column_name(pointer(), index);
  }

  @Override
  public int columnType(int index) {
    return sqlite.db.column_type(pointer(), index);
  }

  @Override
  public long columnLong(int index) {
    return sqlite.db.column_long(pointer(), index);
  }

  @Override
  public double columnDouble(int index) {
    return sqlite.db.column_double(pointer(), index);
  }

  @Override
  public int columnSize(int index) {
    column = Objects.requireNonNullElse(sqlite.db.column_blob(pointer(), index), new byte[0]);
    return column.length;
  }

  @Override
  public void copyColumn(byte[] into, int at) {
    System.arraycopy(column, 0, into, at, column.length);
  }

  @Override
  public void close() {
    if (connection.isParked()) {
      return; // It follows a use that was refused, which is the error to show.
    }
    reset();
    if (isLive()) {
      sqlite.finish(pointer);
    }
    pointer = 0;
  }

  private boolean isLive() {
    return pointer != 0 && generation == connection.generation && !connection.isClosed();
  }

  private void bind(Method method, int parameter, Object value) {
    check(sqlite.invoke(method, pointer(), parameter, value));
  }

  private void check(Object code) {
    if ((Integer) code != Codes.SQLITE_OK) {
      throw sqlite.error((Integer) code);
    }
  }
}
