package dev.tabbaton.internal.sql.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A live query's new result, as pieces of its last one and the bytes between them. It is an int32
 * length, and then steps: an int32 count of new bytes, those bytes, and the int32 start and length
 * of a piece of the old.
 */
public final class Delta {
  /** The shortest piece that is looked for. */
  private static final int WINDOW = 32;

  private static final int STEP = 12;
  private static final int FACTOR = 0x01000193;

  /** A piece this long is unlikely to be a chance likeness to another row. */
  private static final int SURE = 256;

  private final byte[] old;
  private final byte[] now;
  private final int[] starts;

  /** The factor with which a byte leaves the window. */
  private int leaving = 1;

  // The piece that was found last: where it is in the new and in the old, and how long.
  private int at;
  private int from;
  private int length;

  /** How much further on the last sure piece was in the old. */
  private int shift;

  private Delta(byte[] old, byte[] now) {
    this.old = old;
    this.now = now;
    starts = index(old);
    for (int i = 0; i < WINDOW; i++) {
      leaving *= FACTOR;
    }
  }

  /** Null if it would save less than half. */
  public static byte @Nullable [] between(byte[] old, byte[] now) {
    byte[] delta = new byte[now.length / 2];
    ByteBuffer view = Packed.view(delta);
    Delta piece = new Delta(old, now);
    int used = 4;
    for (int done = 0; done < now.length; done = piece.at + piece.length) {
      piece.find(done, delta.length - used);
      int fresh = piece.at - done;
      if (used + STEP + fresh > delta.length) {
        return null;
      }
      view.putInt(used, fresh);
      System.arraycopy(now, done, delta, used + 4, fresh);
      used += STEP + fresh;
      view.putInt(used - 8, piece.from);
      view.putInt(used - 4, piece.length);
    }
    if (used > delta.length) {
      return null;
    }
    view.putInt(0, now.length);
    byte[] exact = new byte[used];
    System.arraycopy(delta, 0, exact, 0, used);
    return exact;
  }

  /**
   * Finds the first piece within {@code reach} of {@code done}, or else an empty one at the end.
   * Where rows look alike, a window has many places in the old. So it takes the longest of several
   * guesses: by each window that covers the byte, by the last sure piece, and by the two ends.
   */
  private void find(int done, int reach) {
    int window = Math.max(0, done - WINDOW + 1);
    int last = Math.min(now.length - WINDOW, done + reach);
    length = 0;
    for (int hash = window <= last ? hash(now, window) : 0; window <= last; window++) {
      at = Math.max(window, done);
      guess(starts[slot(hash, starts)] - 1 + at - window);
      if (window == at) {
        guess(at + shift);
        guess(at + old.length - now.length);
        if (length >= WINDOW) {
          for (; from > 0 && at > done && old[from - 1] == now[at - 1]; length++) {
            from--;
            at--;
          }
          shift = length >= SURE ? from - at : shift;
          return;
        }
        length = 0;
      }
      hash = window < last ? hash * FACTOR + now[window + WINDOW] - leaving * now[window] : 0;
    }
    at = now.length;
    from = 0;
    length = 0;
  }

  private void guess(int place) {
    int most = place < 0 ? 0 : Math.min(old.length - place, now.length - at);
    int same = 0;
    if (most > length && old[place + length] == now[at + length]) {
      while (same < most && old[place + same] == now[at + same]) {
        same++;
      }
    }
    if (same > length) {
      from = place;
      length = same;
    }
  }

  public static byte[] apply(byte[] old, byte[] delta) {
    ByteBuffer view = Packed.view(delta);
    byte[] now = new byte[view.getInt(0)];
    for (int at = 4, done = 0; at < delta.length; ) {
      int fresh = view.getInt(at);
      System.arraycopy(delta, at + 4, now, done, fresh);
      at += STEP + fresh;
      int length = view.getInt(at - 4);
      System.arraycopy(old, view.getInt(at - 8), now, done + fresh, length);
      done += fresh + length;
    }
    return now;
  }

  /** One more than the start of each whole window, by its hash. */
  private static int[] index(byte[] old) {
    int size = 16;
    while (size < 2 * (old.length / WINDOW)) {
      size *= 2;
    }
    int[] starts = new int[size];
    // Going backwards, so that of equal windows the first is kept, which has the longest run after
    // it.
    for (int at = (old.length / WINDOW - 1) * WINDOW; at >= 0; at -= WINDOW) {
      starts[slot(hash(old, at), starts)] = at + 1;
    }
    return starts;
  }

  private static int slot(int hash, int[] starts) {
    return (((hash ^ (hash >>> 15)) * FACTOR) >>> 7) & (starts.length - 1);
  }

  private static int hash(byte[] bytes, int start) {
    int hash = 0;
    for (int i = start; i < start + WINDOW; i++) {
      hash = hash * FACTOR + bytes[i];
    }
    return hash;
  }
}
