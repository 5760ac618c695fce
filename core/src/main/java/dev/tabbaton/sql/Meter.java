package dev.tabbaton.sql;

import dev.tabbaton.platform.Platform;

/** Passes on the progress of one call, but not the part that a new owner does again. */
final class Meter {
  private final Platform platform;
  private final Progress listener;
  private long reached;

  Meter(Platform platform, Progress listener) {
    this.platform = platform;
    this.listener = listener;
  }

  void reach(long done, long total) {
    if (done > reached || done == total) {
      reached = Math.max(reached, done);
      try {
        listener.report(reached, total == Progress.UNKNOWN ? total : Math.max(reached, total));
      } catch (RuntimeException e) {
        platform.report(e);
      }
    }
  }
}
