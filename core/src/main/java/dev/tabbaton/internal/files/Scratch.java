package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.SyncFile;
import java.util.ArrayList;
import java.util.List;

/**
 * Any number of temporary files inside one that is open already, since opening another takes a
 * task. A small one never leaves memory, and neither does one that finds no room.
 */
public final class Scratch {
  private static final int EXTENT = 1 << 20;
  private static final int CACHE = 8 << 20;

  /** While it is false, the site's storage is left to the database itself. */
  public boolean mayGrow = true;

  private final SyncFile disk;
  private final BlockCache cache;
  private final List<Extent> free = new ArrayList<>();
  private int onDisk;

  /** It starts at {@code at} on the disk, unless it has {@code bytes} of its own. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Extent(long at, byte[] bytes) {}

  /** Drops what an earlier owner left in {@code disk}. */
  public Scratch(SyncFile disk, Runnable onUse) {
    this.disk = disk;
    cache = new BlockCache(CACHE, onUse);
    if (disk.size() > 0) {
      disk.truncate(0);
    }
  }

  /** What was never written reads as anything. */
  public SyncFile open() {
    return new CachedFile(cache, new Temporary(), true);
  }

  private Extent takeExtent() {
    if (!free.isEmpty()) {
      return free.remove(free.size() - 1);
    }
    try {
      if (mayGrow) {
        disk.truncate((onDisk + 1L) * EXTENT);
        return new Extent((long) onDisk++ * EXTENT, new byte[0]);
      }
    } catch (BatonException e) {
      if (e.code() != BatonException.Code.QUOTA) {
        throw e;
      }
    }
    return new Extent(0, new byte[EXTENT]);
  }

  private final class Temporary implements SyncFile {
    private final List<Extent> extents = new ArrayList<>();
    private long size;

    @Override
    public long size() {
      return size;
    }

    @Override
    public int read(byte[] into, int offset, int length, long at) {
      return copy(into, offset, (int) Math.max(0, Math.min(length, size - at)), at, false);
    }

    @Override
    public int write(byte[] from, int offset, int length, long at) {
      truncate(Math.max(size, at + length));
      return copy(from, offset, length, at, true);
    }

    private int copy(byte[] bytes, int offset, int length, long at, boolean writing) {
      for (int done = 0, part; done < length; done += part) {
        Extent extent = extents.get((int) ((at + done) / EXTENT));
        int start = (int) ((at + done) % EXTENT);
        part = Math.min(length - done, EXTENT - start);
        if (extent.bytes.length > 0 && writing) {
          System.arraycopy(bytes, offset + done, extent.bytes, start, part);
        } else if (extent.bytes.length > 0) {
          System.arraycopy(extent.bytes, start, bytes, offset + done, part);
        } else if (writing) {
          disk.write(bytes, offset + done, part, extent.at + start);
        } else {
          disk.read(bytes, offset + done, part, extent.at + start);
        }
      }
      return length;
    }

    @Override
    public void truncate(long to) {
      while ((long) extents.size() * EXTENT < to) {
        extents.add(takeExtent());
      }
      while (!extents.isEmpty() && (extents.size() - 1L) * EXTENT >= to) {
        Extent last = extents.remove(extents.size() - 1);
        if (last.bytes.length == 0) {
          free.add(last);
        }
      }
      size = to;
      if (onDisk > 0 && free.size() == onDisk) {
        free.clear();
        onDisk = 0;
        disk.truncate(0);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      truncate(0);
    }
  }
}
