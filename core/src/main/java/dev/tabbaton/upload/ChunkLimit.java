package dev.tabbaton.upload;

import org.jspecify.annotations.Nullable;

/**
 * The largest chunk that is thought to get through to the server. It is only a guess, which a poor
 * network can also cause, so it lapses.
 */
final class ChunkLimit {
  /** A server that takes no chunk of this size objects to something else. */
  private static final long SMALLEST = 64 << 10;

  private static final double LASTS = 600_000;

  private final long bytes;
  private final double until;

  private ChunkLimit(long bytes, double until) {
    this.bytes = bytes;
    this.until = until;
  }

  /**
   * Halves {@code chunkSize} until the request that failed would have been shorter. Gives null if
   * that is too small to be worth a try.
   *
   * @param left how many bytes of the file the server lacks
   */
  static @Nullable ChunkLimit below(long chunkSize, long left, double now) {
    long bytes = chunkSize >> 1;
    while (bytes >= left && bytes >= SMALLEST) {
      bytes >>= 1;
    }
    return bytes < SMALLEST ? null : new ChunkLimit(bytes, now + LASTS);
  }

  long apply(long chunkSize, double now) {
    return now < until ? Math.min(chunkSize, bytes) : chunkSize;
  }
}
