package dev.tabbaton.internal.sql.wire;

import org.jspecify.annotations.Nullable;

/** Follows a live query's results, and tells which rows of each were in the one before. */
public final class RowChanges {
  public static final int FRESH = -1;

  /**
   * One result.
   *
   * @param sources for each row, its place in the last result or {@link #FRESH}. No place is given
   *     twice. Null for the first result, all of which is fresh.
   * @param fresh a result of the fresh rows alone. A string can keep alive the text that it was cut
   *     from, so a row that stays for long must not be decoded along with all the others.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Change(int @Nullable [] sources, byte[] fresh) {}

  private byte @Nullable [] first;
  private @Nullable RowIndex last;

  public Change next(byte[] result) {
    RowIndex old = last == null && first != null ? new RowIndex(first) : last;
    if (old == null) {
      first = result;
      return new Change(null, result);
    }
    RowIndex now = new RowIndex(result);
    first = null;
    last = now;
    if (!now.hasColumnsOf(old)) {
      return new Change(null, result);
    }
    int[] sources = match(old, now);
    return new Change(sources, freshOnly(now, sources));
  }

  private static int[] match(RowIndex old, RowIndex now) {
    int[] sources = new int[now.rows];
    int start = 0;
    int end = now.rows;
    int oldEnd = old.rows;
    for (; start < end && start < oldEnd && now.same(start, old, start); start++) {
      sources[start] = start;
    }
    while (start < end && start < oldEnd && now.same(end - 1, old, oldEnd - 1)) {
      sources[--end] = --oldEnd;
    }
    // Chains of the old rows between those, by hash. A link is one more than the row it leads to.
    int slots = 1;
    while (slots < oldEnd - start) {
      slots *= 2;
    }
    int[] links = new int[old.rows + slots];
    for (int row = oldEnd - 1; row >= start; row--) {
      int head = old.rows + (old.hash(row) & (slots - 1));
      links[row] = links[head];
      links[head] = row + 1;
    }
    for (int row = start; row < end; row++) {
      int link = old.rows + (now.hash(row) & (slots - 1));
      while (links[link] != 0 && !now.same(row, old, links[link] - 1)) {
        link = links[link] - 1;
      }
      sources[row] = links[link] - 1;
      if (sources[row] != FRESH) {
        links[link] = links[sources[row]];
      }
    }
    return sources;
  }

  private static byte[] freshOnly(RowIndex now, int[] sources) {
    int text = Packed.view(now.bytes).getInt(0);
    int cellsEnd = now.cells[0];
    int textEnd = now.texts[0] - text;
    int cellBytes = cellsEnd;
    int textBytes = textEnd;
    int rows = 0;
    for (int row = 0; row < now.rows; row++) {
      if (sources[row] == FRESH) {
        rows++;
        cellBytes += now.cells[row + 1] - now.cells[row];
        textBytes += now.texts[row + 1] - now.texts[row];
      }
    }
    if (rows == now.rows) {
      return now.bytes;
    }
    byte[] fresh = new byte[cellBytes + textBytes];
    System.arraycopy(now.bytes, 0, fresh, 0, cellsEnd);
    System.arraycopy(now.bytes, text, fresh, cellBytes, textEnd);
    Packed.view(fresh).putInt(0, cellBytes);
    Packed.view(fresh).putInt(4 + 12, rows);
    textEnd += cellBytes;
    for (int row = 0; row < now.rows; row++) {
      if (sources[row] == FRESH) {
        cellsEnd = append(now.bytes, now.cells, row, fresh, cellsEnd);
        textEnd = append(now.bytes, now.texts, row, fresh, textEnd);
      }
    }
    return fresh;
  }

  private static int append(byte[] from, int[] starts, int row, byte[] to, int at) {
    int length = starts[row + 1] - starts[row];
    System.arraycopy(from, starts[row], to, at, length);
    return at + length;
  }
}
