package dev.tabbaton.browser.sqlite;

import dev.tabbaton.async.Promise;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A {@code sqlite3*} in the wasm's memory. */
final class WasmConnection implements SqlConnection {
  private static final int OPEN_READONLY = 1;
  private static final int OPEN_READWRITE_CREATE = 6;
  private static final int OPEN_EXRESCODE = 0x02000000;
  private static final int DBCONFIG_ENABLE_FKEY = 1002;
  private static final int DBCONFIG_DQS_DML = 1013;
  private static final int DBCONFIG_DQS_DDL = 1014;
  private static final int DBSTATUS_DEFERRED_FKS = 10;
  private static final int LIMIT_LIKE_PATTERN_LENGTH = 8;
  private static final int IOERR = 10;
  private static final int FULL = 13;
  private static final int CONSTRAINT = 19;
  private static final int STMTSTATUS_VM_STEP = 4;

  /**
   * Virtual machine steps between two looks at the clock. The most take a tenth of a millisecond,
   * unless they call costly functions. So a statement starts with the fewest, and works up for as
   * long as the looks come quickly.
   */
  private static final int FEWEST_STEPS = 16;

  private static final int MOST_STEPS = 4_096;

  /** Firefox's clock moves by whole milliseconds. */
  private static final double QUICKLY = 1.5;

  /**
   * In bytes. SQLite recurses at each wildcard, and Chromium's stack has room for 2,000 or more.
   */
  private static final int LONGEST_PATTERN = 4_000;

  /** The statements that are not closed yet. */
  final Set<WasmStatement> statements = new HashSet<>();

  final int db;
  Supplier<Promise<Void>> pause = Promise::done;
  Driver.@Nullable Run run;

  private final WasmEngine engine;
  private final Wasm wasm;
  private final Exports c;
  private final Vfs vfs;
  private final String name;
  private final boolean writes;
  private final List<Integer> ownFunctions = new ArrayList<>();
  private final List<Integer> ownCollations = new ArrayList<>();
  private final Clock clock = BrowserPlatform.get().clock();
  private BooleanSupplier interrupt = () -> false;
  private int steps;
  private double lookedAt;

  /** What a collation has thrown during the step that is under way. */
  private @Nullable String collationFailure;

  WasmConnection(WasmEngine engine, String name, boolean writes) {
    this.engine = engine;
    this.wasm = engine.wasm;
    this.c = wasm.exports;
    this.vfs = engine.vfs;
    this.name = name;
    this.writes = writes;
    wasm.put(name);
    int code =
        c.open(
            wasm.scratch(),
            wasm.out,
            OPEN_EXRESCODE | (writes ? OPEN_READWRITE_CREATE : OPEN_READONLY),
            0);
    db = wasm.peek(wasm.out);
    engine.driver.connections.add(this);
    try {
      check(code);
      check(engine.functions.addAll(db));
      check(engine.collations.addAll(db, thrown -> collationFailure = thrown, ownCollations));
    } catch (SqlException e) {
      close();
      throw e;
    }
    c.limit(db, LIMIT_LIKE_PATTERN_LENGTH, LONGEST_PATTERN);
    lookEvery(MOST_STEPS);
  }

  private void lookEvery(int count) {
    if (count != steps) {
      steps = count;
      c.setProgressHandler(db, count, engine.bridge.pointer(Bridge.PROGRESS), db);
    }
  }

  /** SQLite's progress handler. */
  boolean interrupts() {
    double now = clock.now();
    lookEvery(now - lookedAt > QUICKLY ? FEWEST_STEPS : Math.min(4 * steps, MOST_STEPS));
    lookedAt = now;
    return interrupt.getAsBoolean();
  }

  /** Throws the connection's error, unless {@code code} is {@code SQLITE_OK}. */
  void check(int code) {
    if (code != 0) {
      throw error(code);
    }
  }

  @Nullable SqlException errorOfStep(int code) {
    String thrown = collationFailure;
    boolean stepped = code == WasmStatement.ROW || code == WasmStatement.DONE;
    // A constraint may have failed only because the collation did.
    if (thrown != null && (stepped || (code & 0xFF) == CONSTRAINT)) {
      return new SqlException("SQLITE_ERROR", thrown, null);
    }
    return stepped ? null : error(code);
  }

  private SqlException error(int code) {
    int primary = code & 0xFF;
    Throwable cause = primary == IOERR || primary == FULL ? vfs.failure : null;
    String message = wasm.text(c.errmsg(db));
    return message.equals("LIKE or GLOB pattern too complex")
        ? new SqlException(
            "SQLITE_TOOBIG", "A LIKE or GLOB pattern is over " + LONGEST_PATTERN + " bytes.", null)
        : new SqlException(codeName(c, code), message, cause);
  }

  int step(int statement) {
    beforeStep();
    try {
      return c.step(statement);
    } catch (RuntimeException e) {
      throw wasm.thrownThrough(e);
    }
  }

  /** Null where no statement can pause. */
  @Nullable Promise<Void> drive(int statement, BooleanSupplier onRow) {
    beforeRun(statement);
    return engine.driver.canPause() ? engine.driver.run(this, statement, onRow) : null;
  }

  /**
   * SQLite counts steps across runs, so without a reset even the shortest would look at the clock.
   */
  void beforeRun(int statement) {
    beforeStep();
    lookEvery(FEWEST_STEPS);
    c.statementStatus(statement, STMTSTATUS_VM_STEP, 1);
  }

  private void beforeStep() {
    vfs.failure = null;
    collationFailure = null;
    wasm.checkIntact();
  }

  @Override
  public SqlConnection openReader() {
    return new WasmConnection(engine, name, false);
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
    check(c.configure(db, DBCONFIG_ENABLE_FKEY, enforce ? 1 : 0, 0));
  }

  @Override
  public void allowDoubleQuotedStrings() {
    check(c.configure(db, DBCONFIG_DQS_DML, 1, 0));
    check(c.configure(db, DBCONFIG_DQS_DDL, 1, 0));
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
    check(engine.functions.addOwn(db, function, result, ownFunctions));
  }

  @Override
  public void onProgress(BooleanSupplier shouldInterrupt, Supplier<Promise<Void>> endOfPause) {
    interrupt = shouldInterrupt;
    pause = endOfPause;
  }

  @Override
  public void close() {
    if (wasm.isBroken()) {
      return;
    }
    for (WasmStatement statement : new ArrayList<>(statements)) {
      statement.close();
    }
    c.close(db);
    engine.driver.connections.remove(this);
    ownFunctions.forEach(engine.functions::forget);
    ownCollations.forEach(engine.collations::forget);
    if (writes) {
      vfs.unmount(name);
    }
  }

  /** The wasm describes its own constants, in JSON. */
  @JSBody(
      params = {"exports", "code"},
      script =
          """
          if (!exports.resultCodes) {
            var text = new Uint8Array(exports.memory.buffer, exports.sqlite3__wasm_enum_json());
            exports.resultCodes = JSON.parse(new TextDecoder().decode(text.subarray(0, text.indexOf(0)))).resultCodes;
          }
          return Object.keys(exports.resultCodes).find(function(name) { return exports.resultCodes[name] === code; }) || 'SQLITE_ERROR';
          """)
  private static native String codeName(JSObject exports, int code);
}
