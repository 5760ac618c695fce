package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;

/** A {@code Blob} or {@code File}: immutable bytes that need not fit in memory. */
public interface Blob {
  long size();

  Blob slice(long from, long to);

  /**
   * Rejects with {@code NotReadableError} or {@code NotFoundError} if its file has changed or gone.
   */
  Promise<byte[]> read();
}
