package dev.tabbaton.internal.sql.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The format of results, on the wire and in receipts. It is one buffer, so that it crosses between
 * tabs in one copy, and its text is all together, so that it is decoded in one call.
 *
 * <pre>
 * results = int32 (where the text starts), result..., UTF-8 text
 * result  = int32 changes, int32 columns, int32 names, int32 rows, int64 last rowid, cell...
 * cell    = one of the tags below, then what it says
 * </pre>
 *
 * <p>The column names, if there are any, are the first cells. Numbers are little-endian.
 */
public final class Packed {
  public static final int NULL = 0;

  /** An int32. */
  public static final int INT = 1;

  /** A float64 that is an integer. */
  public static final int WHOLE = 2;

  /** An int64 that a float64 cannot hold safely. */
  public static final int LONG = 3;

  /** A float64. */
  public static final int FLOAT = 4;

  /** An int32: this many UTF-16 code units of the text. */
  public static final int TEXT = 5;

  /** An int32 length and the bytes of malformed UTF-8, whose decoded length is not known. */
  public static final int RAW_TEXT = 6;

  /** An int32 length and the bytes. */
  public static final int BLOB = 7;

  /** The bytes of a result before its cells. */
  static final int HEADER = 24;

  /** JavaScript's {@code Number.MAX_SAFE_INTEGER}. */
  public static final double MAX_SAFE = 9_007_199_254_740_991.0;

  private Packed() {}

  /** Whether any of the results has a column. */
  public static boolean hasCells(byte[] results) {
    ByteBuffer view = view(results);
    for (int at = 4; at < results.length; at += HEADER) {
      if (view.getInt(at + 4) > 0) {
        return true;
      }
    }
    return false;
  }

  public static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
