package dev.tabbaton.internal.sql.wire;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.SqlStatement;
import java.nio.ByteBuffer;

/** Writes {@link Packed} results straight from SQLite's rows. One is used over and over. */
public final class Packer {
  /** Past these, building the rows could bring a tab down. */
  public static final int MAX_BYTES = 256 << 20;

  private static final int MAX_CELLS = 10_000_000;

  private static final int START = 1 << 12;
  private static final int KEEP = 4 << 20;

  /** The most that a result's header, or a cell without its content, takes. */
  private static final int FIXED = 32;

  private byte[] cells = new byte[START];
  private ByteBuffer view = Packed.view(cells);
  private byte[] text = new byte[START];
  private int at;
  private int textAt;
  private int cellCount;
  private int header;

  /** Lets go of the memory that a large result took. */
  public void shrink() {
    if (cells.length + text.length > KEEP) {
      cells = new byte[START];
      view = Packed.view(cells);
      text = new byte[START];
    }
  }

  public void start() {
    at = 4;
    textAt = 0;
    cellCount = 0;
  }

  /** Starts a result. Its names and rows follow, then {@link #endResult}. */
  public void beginResult() {
    reserve(FIXED);
    header = at;
    at += Packed.HEADER;
  }

  public void name(byte[] utf8) {
    reserveText(utf8.length);
    System.arraycopy(utf8, 0, text, textAt, utf8.length);
    textCell(utf8.length);
  }

  public void row(SqlStatement row, int columns) {
    cellCount += columns;
    if (cellCount > MAX_CELLS) {
      throw tooLarge(MAX_CELLS + " values");
    }
    for (int i = 0; i < columns; i++) {
      reserve(FIXED);
      switch (row.columnType(i)) {
        case SqlStatement.INTEGER -> {
          double near = row.columnDouble(i);
          if (near == (int) near) {
            tagged(Packed.INT, (int) near);
          } else if (Math.abs(near) <= Packed.MAX_SAFE) {
            float64(Packed.WHOLE, near);
          } else {
            cells[at] = Packed.LONG;
            view.putLong(at + 1, row.columnLong(i));
            at += 9;
          }
        }
        case SqlStatement.FLOAT -> float64(Packed.FLOAT, row.columnDouble(i));
        case SqlStatement.TEXT -> {
          int size = row.columnSize(i);
          reserveText(size);
          row.copyColumn(text, textAt);
          textCell(size);
        }
        case SqlStatement.BLOB -> {
          int size = row.columnSize(i);
          tagged(Packed.BLOB, size);
          reserve(size);
          row.copyColumn(cells, at);
          at += size;
        }
        default -> cells[at++] = Packed.NULL;
      }
    }
  }

  public void endResult(int changes, long lastRowid, int columns, int names, int rows) {
    view.putInt(header, changes);
    view.putInt(header + 4, columns);
    view.putInt(header + 8, names);
    view.putInt(header + 12, rows);
    view.putLong(header + 16, lastRowid);
  }

  public byte[] finish() {
    view.putInt(0, at);
    byte[] packed = new byte[at + textAt];
    System.arraycopy(cells, 0, packed, 0, at);
    System.arraycopy(text, 0, packed, at, textAt);
    return packed;
  }

  /** Accounts for the {@code size} bytes just put at the end of the text. */
  private void textCell(int size) {
    reserve(FIXED);
    int length = Utf8.utf16Length(text, textAt, textAt + size);
    if (length >= 0) {
      tagged(Packed.TEXT, length);
      textAt += size;
    } else {
      tagged(Packed.RAW_TEXT, size);
      reserve(size);
      System.arraycopy(text, textAt, cells, at, size);
      at += size;
    }
  }

  private void tagged(int tag, int number) {
    cells[at] = (byte) tag;
    view.putInt(at + 1, number);
    at += 5;
  }

  private void float64(int tag, double number) {
    cells[at] = (byte) tag;
    view.putDouble(at + 1, number);
    at += 9;
  }

  private void reserve(int more) {
    if (more > cells.length - at) {
      cells = grown(cells, at, more);
      view = Packed.view(cells);
    }
  }

  private void reserveText(int more) {
    if (more > text.length - textAt) {
      text = grown(text, textAt, more);
    }
  }

  private byte[] grown(byte[] bytes, int used, int more) {
    int room = MAX_BYTES - at - textAt;
    if (more > room) {
      throw tooLarge((MAX_BYTES >> 20) + " MiB");
    }
    byte[] larger = new byte[used + Math.min(room, Math.max(more + FIXED, used))];
    System.arraycopy(bytes, 0, larger, 0, used);
    return larger;
  }

  private static BatonException tooLarge(String limit) {
    return new BatonException(
        Code.TOO_LARGE, "The result has more than " + limit + ". Read it in parts, with LIMIT.");
  }
}
