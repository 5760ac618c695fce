package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Blob;
import java.util.function.BooleanSupplier;
import java.util.zip.CRC32;

/**
 * Tells whether a file is the one that an upload began with. Samples are quick enough to take
 * before the start; the sum of all of a large file follows in the background.
 */
final class Checksums {
  /** Up to this size, the sample is the whole file. */
  static final long SMALL = 4 << 20;

  private static final int SAMPLES = 16;
  private static final int SAMPLE = 16 << 10;
  private static final int STEP = 1 << 20;

  private Checksums() {}

  static Promise<Double> sample(Blob file) {
    if (file.size() <= SMALL) {
      return whole(file, () -> true);
    }
    CRC32 sum = new CRC32();
    Promise<Void> summed = Promise.done();
    for (int i = 0; i < SAMPLES; i++) {
      long from = (file.size() - SAMPLE) * i / (SAMPLES - 1);
      Promise<byte[]> read = file.slice(from, from + SAMPLE).read();
      summed = summed.then(earlier -> read).then(bytes -> add(sum, bytes));
    }
    return summed.map(all -> (double) sum.getValue());
  }

  /** Gives {@link Entry#UNKNOWN} if it stops being {@code wanted} on the way. */
  static Promise<Double> whole(Blob file, BooleanSupplier wanted) {
    CRC32 sum = new CRC32();
    long[] position = {0};
    return Promise.loop(
            () -> {
              long from = position[0];
              if (from == file.size() || !wanted.getAsBoolean()) {
                return Promise.resolved(false);
              }
              position[0] = Math.min(file.size(), from + STEP);
              return file.slice(from, position[0])
                  .read()
                  .then(bytes -> add(sum, bytes))
                  .map(added -> true);
            })
        .map(over -> position[0] == file.size() ? (double) sum.getValue() : Entry.UNKNOWN);
  }

  /** Whether bytes that once were the upload's can still be read, and look unchanged. */
  static Promise<Boolean> isIntact(Entry entry, Blob file) {
    return sample(file)
        .map(sum -> file.size() == entry.size && sum == entry.sampleSum)
        .recover(error -> Promise.resolved(false));
  }

  /** For a file whose size and sample match: whether the rest does, as far as can be told. */
  static Promise<Boolean> restMatches(Entry entry, UploadFile file, Signal closed) {
    if (entry.size <= SMALL) {
      return Promise.resolved(true);
    }
    return entry.wholeSum == Entry.UNKNOWN
        ? Promise.resolved(entry.lastModified == file.lastModified())
        : whole(file.bytes(), () -> !closed.isAborted()).map(sum -> sum == entry.wholeSum);
  }

  private static Promise<Void> add(CRC32 sum, byte[] bytes) {
    sum.update(bytes, 0, bytes.length);
    return Promise.done();
  }
}
