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

  private Delta() {}

  /** Null if it would save less than half. */
  public static byte @Nullable [] between(byte[] old, byte[] now) {
    byte[] delta = new byte[now.length / 2];
    ByteBuffer view = Packed.view(delta);
    int[] starts = index(old);
    int used = 4;
    // The factor with which a byte leaves the window.
    int leaving = 1;
    for (int i = 0; i < WINDOW; i++) {
      leaving *= FACTOR;
    }
    for (int done = 0; done < now.length; ) {
      int at = done;
      int from = -1;
      for (int hash = at + WINDOW <= now.length ? hash(now, at) : 0;
          at + WINDOW <= now.length;
          at++) {
        from = starts[slot(hash, starts)] - 1;
        if ((from >= 0 && common(old, from, now, at, WINDOW) == WINDOW)
            || used + at - done > delta.length) {
          break;
        }
        from = -1;
        hash = at + WINDOW < now.length ? hash * FACTOR + now[at + WINDOW] - leaving * now[at] : 0;
      }
      at = from < 0 ? now.length : at;
      while (from > 0 && at > done && old[from - 1] == now[at - 1]) {
        from--;
        at--;
      }
      int length = from < 0 ? 0 : common(old, from, now, at, now.length);
      if (used + STEP + at - done > delta.length) {
        return null;
      }
      view.putInt(used, at - done);
      System.arraycopy(now, done, delta, used + 4, at - done);
      used += STEP + at - done;
      view.putInt(used - 8, Math.max(0, from));
      view.putInt(used - 4, length);
      done = at + length;
    }
    if (used > delta.length) {
      return null;
    }
    view.putInt(0, now.length);
    byte[] exact = new byte[used];
    System.arraycopy(delta, 0, exact, 0, used);
    return exact;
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

  private static int common(byte[] old, int from, byte[] now, int at, int most) {
    int limit = Math.min(most, Math.min(old.length - from, now.length - at));
    int length = 0;
    while (length < limit && old[from + length] == now[at + length]) {
      length++;
    }
    return length;
  }
}
