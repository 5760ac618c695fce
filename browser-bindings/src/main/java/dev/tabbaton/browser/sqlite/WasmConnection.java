package dev.tabbaton.browser.sqlite;

import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/** A {@code sqlite3*} in the wasm's memory. */
final class WasmConnection implements SqlConnection {
  private static final int OPEN_READWRITE_CREATE_EXRESCODE = 0x02000006;
  private static final int DBSTATUS_DEFERRED_FKS = 10;
  private static final int LIMIT_LIKE_PATTERN_LENGTH = 8;
  private static final int IOERR = 10;
  private static final int FULL = 13;

  /** Virtual machine steps between two looks at the clock: about a third of a millisecond. */
  private static final int PROGRESS_STEPS = 10_000;

  /**
   * In bytes. SQLite recurses at each wildcard, and Chromium's stack has room for 2,000 or more.
   */
  private static final int LONGEST_PATTERN = 4_000;

  @JSFunctor
  private interface IntFunction extends JSObject {
    int get();
  }

  /** The statements that are not closed yet. */
  final Set<WasmStatement> statements = new HashSet<>();

  private final Wasm wasm;
  private final Exports c;
  private final Vfs vfs;
  private final String name;
  private final int db;

  WasmConnection(Wasm wasm, Vfs vfs, String name) {
    this.wasm = wasm;
    this.c = wasm.exports;
    this.vfs = vfs;
    this.name = name;
    wasm.put(name);
    int code = c.open(wasm.scratch(), wasm.out, OPEN_READWRITE_CREATE_EXRESCODE, 0);
    db = wasm.peek(wasm.out);
    try {
      check(code);
    } catch (SqlException e) {
      close();
      throw e;
    }
    c.limit(db, LIMIT_LIKE_PATTERN_LENGTH, LONGEST_PATTERN);
  }

  /** Throws the connection's error, unless {@code code} is {@code SQLITE_OK}. */
  void check(int code) {
    if (code != 0) {
      int primary = code & 0xFF;
      Throwable cause = primary == IOERR || primary == FULL ? vfs.failure : null;
      String message = wasm.text(c.errmsg(db));
      if (message.equals("LIKE or GLOB pattern too complex")) {
        throw new SqlException(
            "SQLITE_TOOBIG", "A LIKE or GLOB pattern is over " + LONGEST_PATTERN + " bytes.", null);
      }
      throw new SqlException(codeName(wasm.sqlite3, code), message, cause);
    }
  }

  int step(int statement) {
    vfs.failure = null;
    wasm.checkIntact();
    try {
      return c.step(statement);
    } catch (RuntimeException e) {
      throw wasm.thrownThrough(e);
    }
  }

  @Override
  public SqlStatement prepare(String sql) {
    wasm.checkIntact();
    int length = wasm.put(sql);
    int code;
    try {
      code = c.prepare(db, wasm.scratch(), length + 1, 0, wasm.out, 0);
    } catch (RuntimeException e) {
      throw wasm.thrownThrough(e);
    }
    check(code);
    WasmStatement statement = new WasmStatement(wasm, this, wasm.peek(wasm.out));
    statements.add(statement);
    return statement;
  }

  @Override
  public boolean inTransaction() {
    return c.getAutocommit(db) == 0;
  }

  @Override
  public boolean hasDeferredViolations() {
    c.dbStatus(db, DBSTATUS_DEFERRED_FKS, wasm.out, wasm.out + 4, 0);
    return wasm.heap()[wasm.out] != 0;
  }

  @Override
  public void enforceForeignKeys(boolean enforce) {
    check(configureForeignKeys(wasm.sqlite3, db, enforce ? 1 : 0));
  }

  @Override
  public int changes() {
    return c.changes(db);
  }

  @Override
  public int totalChanges() {
    return c.totalChanges(db);
  }

  @Override
  public long lastInsertRowid() {
    return c.lastInsertRowid(db);
  }

  @Override
  public void setLastInsertRowid(long rowid) {
    c.setLastInsertRowid(db, rowid);
  }

  @Override
  public void defineFunction(String function, IntSupplier result) {
    check(define(wasm.sqlite3, db, function, result::getAsInt));
  }

  @Override
  public void onProgress(BooleanSupplier interrupt) {
    setProgress(wasm.sqlite3, db, PROGRESS_STEPS, () -> interrupt.getAsBoolean() ? 1 : 0);
  }

  @Override
  public void close() {
    if (wasm.isBroken()) {
      return;
    }
    for (WasmStatement statement : new ArrayList<>(statements)) {
      statement.close();
    }
    closeWithCallbacks(wasm.sqlite3, db);
    vfs.unmount(name);
  }

  @JSBody(
      params = {"sqlite3", "db", "on"},
      script =
          "return sqlite3.capi.sqlite3_db_config(db, sqlite3.capi.SQLITE_DBCONFIG_ENABLE_FKEY, on, 0);")
  private static native int configureForeignKeys(JSObject sqlite3, int db, int on);

  @JSBody(
      params = {"sqlite3", "code"},
      script = "return sqlite3.capi.sqlite3_js_rc_str(code) || 'SQLITE_ERROR';")
  private static native String codeName(JSObject sqlite3, int code);

  @JSBody(
      params = {"sqlite3", "db", "name", "result"},
      script =
          """
          var capi = sqlite3.capi, flags = capi.SQLITE_UTF8 | capi.SQLITE_INNOCUOUS;
          return capi.sqlite3_create_function_v2(db, name, 0, flags, 0, function() { return result(); }, 0, 0, 0);
          """)
  private static native int define(JSObject sqlite3, int db, String name, IntFunction result);

  @JSBody(
      params = {"sqlite3", "db", "steps", "handler"},
      script =
          "sqlite3.capi.sqlite3_progress_handler(db, steps, function() { return handler(); }, 0);")
  private static native void setProgress(JSObject sqlite3, int db, int steps, IntFunction handler);

  /** Unlike the raw export, the wrapper also frees the callbacks. */
  @JSBody(
      params = {"sqlite3", "db"},
      script = "sqlite3.capi.sqlite3_close_v2(db);")
  private static native void closeWithCallbacks(JSObject sqlite3, int db);
}
