package dev.tabbaton.browser.sqlite;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.function.BooleanSupplier;

/** A {@code sqlite3_stmt*} in the wasm's memory. */
final class WasmStatement implements SqlStatement {
  static final int ROW = 100;
  static final int DONE = 101;

  /** Below this, a loop beats the typed array that a bulk copy has to make. */
  private static final int SHORT = 64;

  private final Wasm wasm;
  private final Exports c;
  private final WasmConnection connection;
  private final int statement;
  private int content;
  private int size;

  WasmStatement(Wasm wasm, WasmConnection connection, int statement) {
    this.wasm = wasm;
    this.c = wasm.exports;
    this.connection = connection;
    this.statement = statement;
  }

  @Override
  public void bindNull(int parameter) {
    connection.check(c.bindNull(statement, parameter));
  }

  @Override
  public void bindLong(int parameter, long value) {
    connection.check(c.bindInt64(statement, parameter, value));
  }

  @Override
  public void bindDouble(int parameter, double value) {
    connection.check(c.bindDouble(statement, parameter, value));
  }

  @Override
  public void bindText(int parameter, String value) {
    int length = wasm.put(value);
    connection.check(c.bindText(statement, parameter, wasm.scratch(), length, Wasm.TRANSIENT));
  }

  @Override
  public void bindBlob(int parameter, byte[] value) {
    wasm.put(value);
    connection.check(
        c.bindBlob(statement, parameter, wasm.scratch(), value.length, Wasm.TRANSIENT));
  }

  @Override
  public boolean step() {
    int code = connection.step(statement);
    RuntimeException error = connection.errorOfStep(code);
    if (error != null) {
      throw error;
    }
    return code == ROW;
  }

  @Override
  public Promise<Void> run(BooleanSupplier onRow) {
    Promise<Void> driven = connection.drive(statement, onRow);
    return driven != null ? driven : runAtOnce(onRow);
  }

  @Override
  public Promise<Void> runAtOnce(BooleanSupplier onRow) {
    connection.beforeRun(statement);
    return SqlStatement.super.runAtOnce(onRow);
  }

  @Override
  public void reset() {
    if (!wasm.isBroken()) {
      c.reset(statement);
      c.clearBindings(statement);
    }
  }

  @Override
  public int columnCount() {
    return c.columnCount(statement);
  }

  @Override
  public String columnName(int column) {
    return wasm.text(c.columnName(statement, column));
  }

  @Override
  public int columnType(int column) {
    return c.columnType(statement, column);
  }

  @Override
  public long columnLong(int column) {
    return c.columnInt64(statement, column);
  }

  @Override
  public double columnDouble(int column) {
    return c.columnDouble(statement, column);
  }

  @Override
  public int columnSize(int column) {
    // Measuring a text turns it into UTF-8, and its bytes are then read as they are.
    size = c.columnBytes(statement, column);
    content = c.columnBlob(statement, column);
    if (content == 0 && size > 0) {
      throw new SqlException("SQLITE_NOMEM", "out of memory", null);
    }
    return size;
  }

  @Override
  public void copyColumn(byte[] into, int at) {
    byte[] heap = wasm.heap();
    int from = content;
    int length = size;
    if (length > SHORT) {
      System.arraycopy(heap, from, into, at, length);
      return;
    }
    for (int i = 0; i < length; i++) {
      into[at + i] = heap[from + i];
    }
  }

  @Override
  public void close() {
    if (connection.statements.remove(this) && !wasm.isBroken()) {
      c.dispose(statement);
    }
  }
}
