package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SyncFile;
import java.util.function.Consumer;

/** Copies files a chunk and a task at a time, so that none is ever whole in memory. */
final class Copier {
  private static final int CHUNK = 4 << 20;

  private final Clock clock;
  private double deadline;

  Copier(Clock clock, double deadline) {
    this.clock = clock;
    this.deadline = deadline;
  }

  /** Ends its work, as the deadline would. */
  void stop() {
    deadline = Double.NEGATIVE_INFINITY;
  }

  void checkWanted() {
    if (clock.now() > deadline) {
      throw new BatonException(Code.TIMEOUT, "The copy was not done by its deadline.");
    }
  }

  static void readFully(SyncFile source, byte[] into, int length, long at) {
    if (source.read(into, 0, length, at) != length) {
      throw endedEarly();
    }
  }

  private static BatonException endedEarly() {
    return new BatonException(Code.STORAGE_UNAVAILABLE, "A file ended while it was copied.");
  }

  /** Makes {@code target} hold the bytes of {@code source} from {@code start} to {@code end}. */
  Promise<Void> copy(SyncFile source, long start, long end, SyncFile target) {
    byte[] chunk = new byte[(int) Math.max(0, Math.min(CHUNK, end - start))];
    return chunks(
        Math.max(0, end - start),
        target,
        (at, length) -> {
          readFully(source, chunk, length, start + at);
          Promise<byte[]> later = new Promise<>();
          clock.nextTask(() -> later.resolve(chunk));
          return later;
        });
  }

  /** Between two chunks, {@code onCopied} hears how many bytes are done. */
  Promise<Void> copy(Blob source, SyncFile target, Consumer<Double> onCopied) {
    return chunks(
        source.size(),
        target,
        (at, length) -> {
          if (at > 0) {
            onCopied.accept((double) at);
          }
          return source.slice(at, at + length).read();
        });
  }

  private interface Reader {
    Promise<byte[]> read(long at, int length);
  }

  private Promise<Void> chunks(long size, SyncFile target, Reader reader) {
    long[] at = {0};
    return Promise.loop(
        () -> {
          int length = (int) Math.min(CHUNK, size - at[0]);
          if (length == 0) {
            target.truncate(size);
            return Promise.resolved(false);
          }
          checkWanted();
          return reader
              .read(at[0], length)
              .map(
                  bytes -> {
                    // In Firefox, a blob whose maker has gone keeps its size and reads as empty.
                    if (bytes.length < length) {
                      throw endedEarly();
                    }
                    at[0] += target.write(bytes, 0, length, at[0]);
                    return true;
                  });
        });
  }
}
