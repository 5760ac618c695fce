package dev.tabbaton.internal.files;

import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file that reads as another does, and keeps its own changes in memory. */
public final class Overlay implements SyncFile {
  private static final int BLOCK = 4096;

  private final @Nullable SyncFile base;
  private final Map<Integer, byte[]> changed = new HashMap<>();

  /** How much of the base still shows. A cut hides the rest for good. */
  private long visible;

  private long size;

  /** {@code base} must not change while this is in use. With none, it starts empty. */
  public Overlay(@Nullable SyncFile base) {
    this.base = base;
    size = base == null ? 0 : base.size();
    visible = size;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    int count = (int) Math.max(0, Math.min(length, size - at));
    int shown = (int) Math.max(0, Math.min(count, visible - at));
    if (base != null) {
      base.read(into, offset, shown, at);
    }
    Arrays.fill(into, offset + shown, offset + count, (byte) 0);
    for (int done = 0; done < count; ) {
      int start = (int) ((at + done) % BLOCK);
      int part = Math.min(BLOCK - start, count - done);
      byte[] block = changed.get((int) ((at + done) / BLOCK));
      if (block != null) {
        System.arraycopy(block, start, into, offset + done, part);
      }
      done += part;
    }
    return count;
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    for (int done = 0; done < length; ) {
      int start = (int) ((at + done) % BLOCK);
      int part = Math.min(BLOCK - start, length - done);
      System.arraycopy(from, offset + done, own((int) ((at + done) / BLOCK)), start, part);
      done += part;
      size = Math.max(size, at + done);
    }
    return length;
  }

  @Override
  public void truncate(long to) {
    int last = (int) (to / BLOCK);
    changed.keySet().removeIf(index -> index > last);
    Arrays.fill(own(last), (int) (to % BLOCK), BLOCK, (byte) 0);
    visible = Math.min(visible, to);
    size = to;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private byte[] own(int index) {
    byte[] block = changed.get(index);
    if (block == null) {
      block = new byte[BLOCK];
      read(block, 0, BLOCK, (long) index * BLOCK);
      changed.put(index, block);
    }
    return block;
  }
}
