package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.function.BooleanSupplier;

/** A {@code sqlite3_stmt*}. As in C, parameters count from 1 and columns from 0. */
public interface SqlStatement {
  int INTEGER = 1;
  int FLOAT = 2;
  int TEXT = 3;
  int BLOB = 4;
  int NULL = 5;

  void bindNull(int parameter);

  void bindLong(int parameter, long value);

  void bindDouble(int parameter, double value);

  void bindText(int parameter, String value);

  void bindBlob(int parameter, byte[] value);

  /**
   * Whether there is another row.
   *
   * @throws SqlException if the statement fails
   */
  boolean step();

  /**
   * Steps to the end, or until {@code onRow} gives false. An engine that can {@link
   * SqlConnection#onProgress pause} it goes on in later tasks, and its connection must not be used
   * meanwhile. Others may be. An error is thrown, or rejects.
   */
  default Promise<Void> run(BooleanSupplier onRow) {
    return runAtOnce(onRow);
  }

  /** The same with no pause, which costs less. */
  default Promise<Void> runAtOnce(BooleanSupplier onRow) {
    while (step() && onRow.getAsBoolean()) {}
    return Promise.done();
  }

  /** Makes it ready to run again, and drops its bindings. It never throws. */
  void reset();

  /** Valid after the first {@link #step}, with or without a row, as are the names. */
  int columnCount();

  String columnName(int column);

  /** One of the five constants above. */
  int columnType(int column);

  long columnLong(int column);

  /** Of a {@code FLOAT}, or the nearest to an {@code INTEGER}. */
  double columnDouble(int column);

  /** The length of a blob, or of a text in UTF-8. */
  int columnSize(int column);

  /** Copies the {@link #columnSize} bytes of the column whose size was asked last. */
  void copyColumn(byte[] into, int at);

  void close();
}
