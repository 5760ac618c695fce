package dev.tabbaton.internal.files;

import static dev.tabbaton.internal.files.BlockCache.BLOCK;

import dev.tabbaton.internal.files.BlockCache.Block;
import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file's blocks in memory and joins its writes, since each use of a handle is costly and
 * SQLite uses a page at a time. A write may fail late, but no later than the next flush. What could
 * not be written is kept.
 */
public final class CachedFile implements SyncFile {
  /** Past this many dirty blocks, they are written. */
  private static final int MOST_DIRTY = 128;

  private static final int MOST_JOINED = 16;

  private final BlockCache cache;
  private final SyncFile file;
  private final boolean joinsGaps;
  private @Nullable Block[] blocks = new Block[16];
  private int dirty;
  private int firstDirty = Integer.MAX_VALUE;
  private int lastDirty = -1;
  private int lastRead = -1;

  /**
   * @param joinsGaps whether bytes between two writes may be written again with them. In a log they
   *     are part of the same transaction. Elsewhere a power cut could tear what nothing else has a
   *     copy of.
   */
  public CachedFile(BlockCache cache, SyncFile file, boolean joinsGaps) {
    this.cache = cache;
    this.file = file;
    this.joinsGaps = joinsGaps;
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    double position = (double) at;
    int index = (int) (position / BLOCK);
    int start = (int) (position - (double) index * BLOCK);
    boolean whole = true;
    for (int done = 0; done < length; index++, start = 0) {
      int wanted = Math.min(length - done, BLOCK - start);
      int got = readPart(into, offset + done, wanted, index, start);
      if (got < wanted) {
        Arrays.fill(into, offset + done + got, offset + done + wanted, (byte) 0);
        whole = false;
      }
      done += wanted;
    }
    return whole ? length : (int) Math.max(0, Math.min(length, size() - at));
  }

  private int readPart(byte[] into, int offset, int length, int index, int start) {
    Block block = blockAt(index);
    boolean follows = index == lastRead || index == lastRead + 1;
    lastRead = index;
    if (block == null && !follows && !cache.admits()) {
      cache.onUse.run();
      return file.read(into, offset, length, (long) index * BLOCK + start);
    } else if (block == null || start < block.from || start + length > block.to) {
      block = load(block == null ? add(index) : block);
    }
    block.used = true;
    int got = Math.max(0, Math.min(length, block.to - start));
    System.arraycopy(block.bytes, start, into, offset, got);
    return got;
  }

  private Block load(Block block) {
    int kept = block.dirtyTo - block.dirtyFrom;
    byte[] target = kept > 0 ? cache.joined(BLOCK) : block.bytes;
    long at = (long) block.index * BLOCK;
    block.to = kept > 0 ? block.to : block.from;
    block.loaded = false;
    cache.onUse.run();
    int got = at < file.size() ? file.read(target, 0, BLOCK, at) : 0;
    System.arraycopy(cache.zeros, got, target, got, BLOCK - got);
    if (kept > 0) {
      System.arraycopy(block.bytes, block.dirtyFrom, target, block.dirtyFrom, kept);
      System.arraycopy(target, 0, block.bytes, 0, BLOCK);
    }
    block.from = 0;
    block.to = kept > 0 ? Math.max(got, block.dirtyTo) : got;
    block.loaded = true;
    return block;
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    double position = (double) at;
    int index = (int) (position / BLOCK);
    int start = (int) (position - (double) index * BLOCK);
    for (int done = 0; done < length; index++, start = 0) {
      int part = Math.min(length - done, BLOCK - start);
      writePart(from, offset + done, part, index, start);
      done += part;
    }
    return length;
  }

  private void writePart(byte[] from, int offset, int length, int index, int start) {
    if (dirty >= MOST_DIRTY) {
      drain();
    }
    Block found = blockAt(index);
    Block block = found == null ? add(index) : found;
    int end = start + length;
    boolean known = block.loaded || (start <= block.to && end >= block.from);
    if (block.isDirty() && !joinsGaps && (start > block.dirtyTo || end < block.dirtyFrom)) {
      writeOut(index, index);
    } else if (block.isDirty() && !known) {
      load(block);
      known = true;
    }
    System.arraycopy(from, offset, block.bytes, start, length);
    block.from = known ? Math.min(block.from, start) : start;
    block.to = known ? Math.max(block.to, end) : end;
    if (!block.isDirty()) {
      dirty++;
      firstDirty = Math.min(firstDirty, index);
      lastDirty = Math.max(lastDirty, index);
      block.dirtyFrom = start;
      block.dirtyTo = end;
    }
    block.dirtyFrom = Math.min(block.dirtyFrom, start);
    block.dirtyTo = Math.max(block.dirtyTo, end);
  }

  @Override
  public long size() {
    for (int index = lastDirty; index >= firstDirty; index--) {
      if (isDirty(index)) {
        return Math.max(file.size(), (long) index * BLOCK + at(index).dirtyTo);
      }
    }
    return file.size();
  }

  @Override
  public void truncate(long size) {
    int last = (int) (size / BLOCK);
    dropFrom(last + 1);
    drain();
    dropFrom(last);
    file.truncate(size);
  }

  @Override
  public void flush() {
    drain();
    file.flush();
  }

  /** Forgets the writes that have not reached the file. */
  public void discard() {
    for (int index = firstDirty; index <= lastDirty; index++) {
      if (isDirty(index)) {
        drop(at(index));
      }
    }
    drain();
  }

  /** What was not flushed is lost. */
  @Override
  public void close() {
    dropFrom(0);
    file.close();
  }

  private void drain() {
    for (int first = firstDirty, last; first <= lastDirty; first = last + 1) {
      last = first;
      if (isDirty(first)) {
        while (last - first + 1 < MOST_JOINED
            && at(last).dirtyTo == BLOCK
            && isDirty(last + 1)
            && at(last + 1).dirtyFrom == 0) {
          last++;
        }
        writeOut(first, last);
      }
    }
    firstDirty = Integer.MAX_VALUE;
    lastDirty = -1;
  }

  /** The dirty ranges of these blocks are one run of bytes. */
  private void writeOut(int first, int last) {
    int start = at(first).dirtyFrom;
    byte[] bytes = first == last ? at(first).bytes : cache.joined((last - first + 1) * BLOCK);
    for (int index = first; index <= last && first < last; index++) {
      System.arraycopy(at(index).bytes, 0, bytes, (index - first) * BLOCK, at(index).dirtyTo);
    }
    cache.onUse.run();
    file.write(
        bytes,
        start,
        (last - first) * BLOCK + at(last).dirtyTo - start,
        (long) first * BLOCK + start);
    for (int index = first; index <= last; index++) {
      at(index).dirtyTo = at(index).dirtyFrom;
      dirty--;
    }
  }

  private Block add(int index) {
    if (index >= blocks.length) {
      @Nullable Block[] more = new Block[2 * index];
      System.arraycopy(blocks, 0, more, 0, blocks.length);
      blocks = more;
    }
    Block block = cache.take();
    block.file = this;
    block.index = index;
    block.from = 0;
    block.to = 0;
    block.used = false;
    block.loaded = false;
    blocks[index] = block;
    return block;
  }

  void drop(Block block) {
    dirty -= block.isDirty() ? 1 : 0;
    blocks[block.index] = null;
    cache.giveBack(block);
  }

  private void dropFrom(int first) {
    for (int index = first; index < blocks.length; index++) {
      if (blocks[index] != null) {
        drop(at(index));
      }
    }
  }

  private @Nullable Block blockAt(int index) {
    return index < blocks.length ? blocks[index] : null;
  }

  private Block at(int index) {
    return Objects.requireNonNull(blocks[index]);
  }

  private boolean isDirty(int index) {
    Block block = blockAt(index);
    return block != null && block.isDirty();
  }
}
