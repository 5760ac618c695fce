package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.SyncFile;

/**
 * A file of the live database. Where SQLite would cut off room that {@link Room} keeps, it gets
 * zeros, which mean as little to SQLite. Room that was given up might not be had again.
 */
final class RoomyFile implements SyncFile {
  private static final int LOG_HEADER = 32;

  /** How many bytes stay after the point at which it is cut. */
  long kept;

  private final SyncFile file;
  private final boolean log;

  private RoomyFile(SyncFile file, boolean log) {
    this.file = file;
    this.log = log;
  }

  static RoomyFile main(SyncFile file) {
    return new RoomyFile(file, false);
  }

  static RoomyFile log(SyncFile file) {
    return new RoomyFile(file, true);
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    return file.read(into, offset, length, at);
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    try {
      return file.write(from, offset, length, at);
    } catch (BatonException e) {
      // What was there before may happen to equal the missing bytes, and so complete a commit.
      if (log && e.code() == Code.QUOTA && file.size() >= at + length) {
        file.truncate(at + length - 1);
        file.flush();
      }
      throw e;
    }
  }

  @Override
  public void truncate(long size) {
    long was = file.size();
    int zeros = (int) Math.max(0, Math.min(kept, was - size));
    if (log && size == 0 && zeros > 0) {
      // The header goes first, as the start of a log must never be replayed without its end.
      file.write(new byte[LOG_HEADER], 0, Math.min(LOG_HEADER, zeros), 0);
      file.flush();
    }
    if (size + zeros != was) {
      file.truncate(size + zeros);
    }
    file.write(new byte[zeros], 0, zeros, size);
  }

  @Override
  public void flush() {
    file.flush();
  }

  @Override
  public void close() {
    file.close();
  }
}
