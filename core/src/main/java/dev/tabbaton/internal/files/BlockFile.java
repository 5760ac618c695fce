package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.SyncFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file in memory, which hands over the blocks that have changed when it is flushed. */
final class BlockFile implements SyncFile {
  /** A commit stores whole blocks, and Chromium makes a file of each value over 64 KiB. */
  static final int BLOCK = 1 << 14;

  /** Takes what a flush hands over. */
  interface Keeper {
    /** {@code bytes} never change again. With null, the block is all zeros or past the end. */
    void keepBlock(int index, byte @Nullable [] bytes);

    void keepSize(long size);
  }

  private final @Nullable Keeper keeper;
  private final long largest;

  /** A block that is missing is all zeros, and so is what lies past the size. */
  private final List<byte @Nullable []> blocks = new ArrayList<>();

  /** Those that changed since the last flush. Any other is copied before it is written to. */
  private final Set<Integer> changed = new HashSet<>();

  private long size;

  /** With no {@code keeper} it is only in memory. */
  BlockFile(@Nullable Keeper keeper, long size, long largest) {
    this.keeper = keeper;
    this.size = size;
    this.largest = largest;
  }

  /** Puts back a block that was handed over earlier. */
  void restore(int index, byte[] bytes) {
    while (blocks.size() <= index) {
      blocks.add(null);
    }
    blocks.set(index, bytes);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    int count = (int) Math.max(0, Math.min(length, size - at));
    int position = (int) at;
    for (int done = 0, part; done < count; done += part) {
      int start = (position + done) % BLOCK;
      part = Math.min(BLOCK - start, count - done);
      byte[] block = blockAt((position + done) / BLOCK);
      if (block == null) {
        Arrays.fill(into, offset + done, offset + done + part, (byte) 0);
      } else {
        System.arraycopy(block, start, into, offset + done, part);
      }
    }
    return count;
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    if (length > 0 && at + length > size) {
      truncate(at + length);
    }
    int position = (int) at;
    for (int done = 0, part; done < length; done += part) {
      int start = (position + done) % BLOCK;
      part = Math.min(BLOCK - start, length - done);
      System.arraycopy(from, offset + done, writable((position + done) / BLOCK), start, part);
    }
    return length;
  }

  @Override
  public void truncate(long to) {
    if (to > largest) {
      throw new BatonException(
          BatonException.Code.QUOTA,
          "There is no room: a database in IndexedDB holds up to "
              + (int) (largest >> 20)
              + " MiB, and one transaction can change no more than that.");
    } else if (to < size) {
      int end = (int) to;
      for (int last = blocks.size() - 1; last >= 0 && last * BLOCK >= end; last--) {
        if (blocks.remove(last) != null) {
          changed.add(last);
        }
      }
      if (blockAt(end / BLOCK) != null) {
        Arrays.fill(writable(end / BLOCK), end % BLOCK, BLOCK, (byte) 0);
      }
    }
    size = to;
  }

  @Override
  public void flush() {
    if (keeper != null) {
      for (int index : changed) {
        keeper.keepBlock(index, unlessZeros(blockAt(index)));
      }
      changed.clear();
      keeper.keepSize(size);
    }
  }

  private static byte @Nullable [] unlessZeros(byte @Nullable [] block) {
    for (int i = 0; block != null && i < BLOCK; i++) {
      if (block[i] != 0) {
        return block;
      }
    }
    return null;
  }

  /** A file that was emptied and closed must give its room back. */
  @Override
  public void close() {
    flush();
  }

  private byte @Nullable [] blockAt(int index) {
    return index < blocks.size() ? blocks.get(index) : null;
  }

  private byte[] writable(int index) {
    byte[] block = blockAt(index);
    if (changed.add(index) || block == null) {
      block = block == null ? new byte[BLOCK] : block.clone();
      restore(index, block);
    }
    return block;
  }
}
