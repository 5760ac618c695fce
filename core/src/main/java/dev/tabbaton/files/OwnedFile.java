package dev.tabbaton.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;

/** An open file whose writes store every byte or throw, and whose errors are all typed. */
public final class OwnedFile implements SyncFile {
  private final SyncFile file;
  private final String path;
  private boolean closed;

  OwnedFile(SyncFile file, String path) {
    this.file = file;
    this.path = path;
  }

  @Override
  public long size() {
    try {
      return file.size();
    } catch (PlatformException e) {
      throw typed(e, "measure");
    }
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    try {
      return file.read(into, offset, length, at);
    } catch (PlatformException e) {
      throw typed(e, "read");
    }
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    try {
      for (int done = 0; done < length; ) {
        int stored = file.write(from, offset + done, length - done, at + done);
        if (stored <= 0 || stored > length - done) {
          throw StorageErrors.quota(path);
        }
        done += stored;
      }
      return length;
    } catch (PlatformException e) {
      throw typed(e, "write");
    }
  }

  @Override
  public void truncate(long size) {
    try {
      file.truncate(size);
    } catch (PlatformException e) {
      throw typed(e, "resize");
    }
  }

  /** Its failure is never {@code QUOTA}, which promises that the write did not land. */
  @Override
  public void flush() {
    try {
      file.flush();
    } catch (PlatformException e) {
      BatonException error = typed(e, "flush");
      throw error.code() == Code.QUOTA
          ? new BatonException(Code.STORAGE_UNAVAILABLE, error.getMessage())
          : error;
    }
  }

  @Override
  public void close() {
    closed = true;
    file.close();
  }

  private BatonException typed(PlatformException error, String verb) {
    if (closed) {
      return new BatonException(Code.CLOSED, "Cannot " + verb + " \"" + path + "\": it is closed.");
    }
    // This is how Firefox says that site data was cleared under the handle.
    return PlatformException.is(error, PlatformException.INVALID_STATE)
        ? StorageErrors.cleared("\"" + path + "\"")
        : StorageErrors.of(error, verb, path);
  }
}
