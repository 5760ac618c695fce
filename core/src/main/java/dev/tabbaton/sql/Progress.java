package dev.tabbaton.sql;

/** Hears how far an import or export has come. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (done, total) -> {};

  /** The total of a stream that has not ended. */
  long UNKNOWN = -1;

  /** In bytes. {@code done} never goes back, and the last report of a success has the two equal. */
  void report(long done, long total);
}
