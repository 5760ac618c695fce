package dev.tabbaton.internal.files;

import dev.tabbaton.platform.SyncFile;

/**
 * Joins neighbouring writes into one, since each write to a handle is costly and SQLite makes two
 * for every page of its log. A write may fail late, but no later than the next flush. Reads that
 * follow on from each other, as in recovery or a scan, are served from one read ahead.
 */
public final class BufferedFile implements SyncFile {
  private static final int CAPACITY = 128 << 10;

  private final SyncFile file;
  private final Runnable onUse;
  private byte[] buffer = new byte[0];
  private long start;
  private int used;
  private byte[] ahead = new byte[0];
  private long aheadStart;
  private int aheadLength;
  private long readEnd;
  private int readsInARow;

  /** {@code onUse} runs at each real read or write, so that long file work can show life. */
  public BufferedFile(SyncFile file, Runnable onUse) {
    this.file = file;
    this.onUse = onUse;
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    aheadLength = 0;
    readsInARow = 0;
    if (used > 0 && (at != start + used || used + length > CAPACITY)) {
      drain();
    }
    if (used == 0) {
      start = at;
    }
    if (used + length > buffer.length) {
      byte[] larger = new byte[2 * (used + length)];
      System.arraycopy(buffer, 0, larger, 0, used);
      buffer = larger;
    }
    System.arraycopy(from, offset, buffer, used, length);
    used += length;
    return length;
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    if (used > 0 && at < start + used && at + length > start) {
      drain();
    }
    readsInARow = at == readEnd ? readsInARow + 1 : 0;
    readEnd = at + length;
    if (readsInARow >= 4 && used == 0 && !isAhead(at)) {
      ahead = ahead.length == 0 ? new byte[CAPACITY] : ahead;
      aheadLength = 0;
      aheadStart = at;
      onUse.run();
      aheadLength = file.read(ahead, 0, CAPACITY, at);
    }
    if (isAhead(at)) {
      System.arraycopy(ahead, (int) (at - aheadStart), into, offset, length);
      return length;
    }
    onUse.run();
    return file.read(into, offset, length, at);
  }

  private boolean isAhead(long at) {
    return at >= aheadStart && readEnd <= aheadStart + aheadLength;
  }

  @Override
  public long size() {
    drain();
    return file.size();
  }

  @Override
  public void truncate(long size) {
    aheadLength = 0;
    drain();
    file.truncate(size);
  }

  @Override
  public void flush() {
    drain();
    file.flush();
  }

  /** Forgets the writes that have not reached the file. */
  public void discard() {
    used = 0;
  }

  @Override
  public void close() {
    file.close();
  }

  private void drain() {
    int length = used;
    if (length > 0) {
      used = 0;
      onUse.run();
      file.write(buffer, 0, length, start);
    }
  }
}
