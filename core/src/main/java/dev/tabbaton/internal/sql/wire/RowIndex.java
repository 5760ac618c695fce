package dev.tabbaton.internal.sql.wire;

import java.nio.ByteBuffer;

/** Where the rows of one {@link Packed} result are, so that they can be compared undecoded. */
final class RowIndex {
  final byte[] bytes;
  final int rows;

  /** Where each row's cells and its text start, and then where the last row's end. */
  final int[] cells;

  final int[] texts;

  private final ByteBuffer view;
  private int at = 4 + Packed.HEADER;
  private int textAt;

  RowIndex(byte[] bytes) {
    this.bytes = bytes;
    view = Packed.view(bytes);
    textAt = view.getInt(0);
    rows = view.getInt(4 + 12);
    cells = new int[rows + 1];
    texts = new int[rows + 1];
    int columns = view.getInt(4 + 4);
    for (int row = 0; row <= rows; row++) {
      skip(row == 0 ? view.getInt(4 + 8) : columns);
      cells[row] = at;
      texts[row] = textAt;
    }
  }

  private void skip(int count) {
    for (int i = 0; i < count; i++) {
      switch (bytes[at++]) {
        case Packed.NULL -> {}
        case Packed.INT -> at += 4;
        case Packed.TEXT -> {
          skipText(view.getInt(at));
          at += 4;
        }
        case Packed.RAW_TEXT, Packed.BLOB -> at += 4 + view.getInt(at);
        default -> at += 8;
      }
    }
  }

  private void skipText(int codeUnits) {
    int end = textAt;
    for (int left = codeUnits; left > 0; left--) {
      int lead = bytes[end] & 0xff;
      end += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      left -= lead < 0xf0 ? 0 : 1;
    }
    textAt = end;
  }

  boolean hasColumnsOf(RowIndex other) {
    int text = view.getInt(0);
    int otherText = other.view.getInt(0);
    return same(4 + 4, 4 + 12, other, 4 + 4, 4 + 12)
        && same(4 + Packed.HEADER, cells[0], other, 4 + Packed.HEADER, other.cells[0])
        && same(text, texts[0], other, otherText, other.texts[0]);
  }

  boolean same(int row, RowIndex other, int theirs) {
    return same(cells[row], cells[row + 1], other, other.cells[theirs], other.cells[theirs + 1])
        && same(texts[row], texts[row + 1], other, other.texts[theirs], other.texts[theirs + 1]);
  }

  private boolean same(int from, int to, RowIndex other, int theirFrom, int theirTo) {
    if (to - from != theirTo - theirFrom) {
      return false;
    }
    for (int i = from, j = theirFrom; i < to; i++, j++) {
      if (bytes[i] != other.bytes[j]) {
        return false;
      }
    }
    return true;
  }

  int hash(int row) {
    int hash = hash(hash(0, cells[row], cells[row + 1]), texts[row], texts[row + 1]);
    return hash ^ (hash >>> 15);
  }

  private int hash(int start, int from, int to) {
    int hash = start;
    for (int i = from; i < to; i++) {
      hash = (hash ^ bytes[i]) * 0x01000193;
    }
    return hash;
  }
}
