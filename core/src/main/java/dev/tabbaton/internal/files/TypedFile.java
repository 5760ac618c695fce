package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import java.util.function.Consumer;

/** Gives a handle's errors our codes, and finishes its short writes. */
public final class TypedFile implements OwnedFile {
  final String path;

  /** The bytes that were cut off since its handle was opened. */
  long cut;

  private final Consumer<BatonException> onFailure;
  private SyncFile file;
  private boolean closed;

  /**
   * Asking a handle takes as long as a read, and SQLite asks often. It is -1 while it is not known.
   */
  private long size = -1;

  TypedFile(SyncFile file, String path, Consumer<BatonException> onFailure) {
    this.file = file;
    this.path = path;
    this.onFailure = onFailure;
  }

  /** Goes on with a new handle, after {@link #close}. */
  void resume(SyncFile reopened) {
    file = reopened;
    closed = false;
    cut = 0;
  }

  @Override
  public long size() {
    try {
      size = size < 0 ? file.size() : size;
      return size;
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
    long before = size;
    size = -1;
    try {
      for (int done = 0; done < length; ) {
        int stored = file.write(from, offset + done, length - done, at + done);
        if (stored <= 0 || stored > length - done) {
          throw StorageErrors.quota(path);
        }
        done += stored;
      }
      size = before < 0 || length == 0 ? -1 : Math.max(before, at + length);
      return length;
    } catch (PlatformException e) {
      throw typed(e, "write");
    }
  }

  @Override
  public void truncate(long to) {
    long before = size();
    size = -1;
    try {
      file.truncate(to);
      size = to;
      cut += Math.max(0, before - to);
    } catch (PlatformException e) {
      throw typed(e, "resize");
    }
  }

  @Override
  public void flush() {
    try {
      file.flush();
    } catch (PlatformException e) {
      // It is never QUOTA, which promises that the write did not land.
      throw failed(e, "flush");
    }
  }

  @Override
  public void close() {
    closed = true;
    size = -1;
    file.close();
  }

  private BatonException typed(PlatformException error, String verb) {
    return StorageErrors.isQuota(error) ? StorageErrors.quota(path) : failed(error, verb);
  }

  /** Whether this is an I/O error of an open file, after which it is {@link FileSet#broken}. */
  public static boolean isIoError(BatonException error) {
    return error.code() == Code.STORAGE_UNAVAILABLE
        && error.getCause() instanceof PlatformException;
  }

  /**
   * The error's name does not tell a failed disk from cleared site data, as browsers say
   * InvalidStateError for both. Only the folder's {@link Epoch} does.
   */
  private BatonException failed(PlatformException error, String verb) {
    if (closed) {
      return new BatonException(Code.CLOSED, "Cannot " + verb + " \"" + path + "\": it is closed.");
    }
    BatonException failure = StorageErrors.unavailable(error, verb, path);
    // A TypeError is about the arguments, and the handle is as good as before.
    if (!PlatformException.is(error, "TypeError")) {
      failure.initCause(error);
      onFailure.accept(failure);
    }
    return failure;
  }
}
