package dev.tabbaton.emulator.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tabbaton.platform.SqlException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.Codes;
import org.sqlite.core.NativeDB;

/**
 * An in-memory {@code sqlite3*}. It calls sqlite-jdbc's native layer, some of it by reflection,
 * because JDBC cannot step a statement and runs transactions of its own.
 */
final class Sqlite {
  /** A call into the driver. */
  @FunctionalInterface
  interface Call<T> {
    T run() throws SQLException;
  }

  /** A call into the driver that gives nothing back. */
  @FunctionalInterface
  interface Action {
    void run() throws SQLException;
  }

  static final Method BIND_NULL = method("bind_null", long.class, int.class);
  static final Method BIND_LONG = method("bind_long", long.class, int.class, long.class);
  static final Method BIND_DOUBLE = method("bind_double", long.class, int.class, double.class);
  static final Method BIND_TEXT = method("bind_text", long.class, int.class, String.class);
  static final Method BIND_BLOB = method("bind_blob", long.class, int.class, byte[].class);
  private static final Method PREPARE = method("prepare_utf8", byte[].class);
  private static final Method FINALIZE = method("finalize", long.class);
  private static final Method MESSAGE = method("errmsg");

  private static final SQLiteConfig CONFIG = new SQLiteConfig();

  /** The driver cannot load zero bytes, so an empty file becomes this one page. */
  private static final byte[] BLANK = blank();

  final NativeDB db;
  private final Map<String, Long> cached = new HashMap<>();
  private final Set<Long> statements = new HashSet<>();

  Sqlite() {
    try {
      NativeDB.load();
      db = new NativeDB("jdbc:sqlite::memory:", ":memory:", CONFIG);
      db.open(":memory:", SQLiteOpenMode.READWRITE.flag | SQLiteOpenMode.NOMUTEX.flag);
    } catch (Exception e) {
      throw new IllegalStateException("sqlite-jdbc could not start.", e);
    }
  }

  /** Zero for a statement that is only comments. */
  long prepare(String sql) {
    long pointer = (Long) invoke(PREPARE, (Object) sql.getBytes(UTF_8));
    statements.add(pointer);
    return pointer;
  }

  void finish(long statement) {
    if (statements.remove(statement)) {
      invoke(FINALIZE, statement);
    }
  }

  /** A statement of our own, prepared once. */
  long cached(String sql) {
    return cached.computeIfAbsent(sql, this::prepare);
  }

  /** Runs a statement of our own to its first row, and returns that row's first column or 0. */
  long scalar(String sql) {
    long statement = cached(sql);
    try {
      int code = db.step(statement);
      if (code != Codes.SQLITE_ROW && code != Codes.SQLITE_DONE) {
        throw error(code);
      }
      return code == Codes.SQLITE_ROW ? db.column_long(statement, 0) : 0;
    } finally {
      db.reset(statement);
    }
  }

  /** Whether a statement of our own succeeds. */
  boolean attempt(String sql) {
    long statement = cached(sql);
    int code = db.step(statement);
    db.reset(statement);
    return code == Codes.SQLITE_DONE;
  }

  /** Replaces the main database. Every statement is finalized, since it knows the old schema. */
  void load(byte[] image) {
    finishAll();
    run(() -> db.deserialize("main", image.length == 0 ? BLANK : image));
  }

  void close() {
    finishAll();
    run(db::close);
  }

  SqlException error(int code) {
    String name = SQLiteErrorCode.getErrorCode(code).name();
    return new SqlException(name, (String) invoke(MESSAGE), null);
  }

  <T> T call(Call<T> call) {
    try {
      return call.run();
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  void run(Action action) {
    try {
      action.run();
    } catch (SQLException e) {
      throw translate(e);
    }
  }

  Object invoke(Method method, Object... arguments) {
    try {
      return method.invoke(db, arguments);
    } catch (InvocationTargetException e) {
      throw translate(requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private void finishAll() {
    List.copyOf(statements).forEach(this::finish);
    cached.clear();
  }

  private RuntimeException translate(Throwable error) {
    return error instanceof SQLiteException e
        ? error(e.getResultCode().code)
        : new IllegalStateException(error);
  }

  private static byte[] blank() {
    Sqlite empty = new Sqlite();
    empty.scalar("PRAGMA user_version = 0");
    byte[] image = empty.call(() -> empty.db.serialize("main"));
    empty.close();
    return image;
  }

  private static Method method(String name, Class<?>... parameters) {
    try {
      Method method = NativeDB.class.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("This version of sqlite-jdbc is not supported.", e);
    }
  }
}
