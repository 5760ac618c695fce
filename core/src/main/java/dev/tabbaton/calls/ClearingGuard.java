package dev.tabbaton.calls;

import dev.tabbaton.files.Epoch;
import dev.tabbaton.platform.Clock;

/** Holds replies back unless the files were seen to exist within the last second. */
final class ClearingGuard {
  /** From this age a check runs beside the calls, so that a busy owner never waits for one. */
  private static final double REFRESH = 400;

  private static final double STALE = 850;

  private final Clock clock;
  private final Epoch epoch;
  private final Runnable send;
  private final Runnable onCleared;
  private double seenAt;
  private boolean refreshing;
  private boolean holding;

  ClearingGuard(Clock clock, Epoch epoch, Runnable send, Runnable onCleared) {
    this.clock = clock;
    this.epoch = epoch;
    this.send = send;
    this.onCleared = onCleared;
    seenAt = clock.now();
  }

  /** Sends now, or after a check. */
  void release() {
    double age = clock.now() - seenAt;
    if (age > STALE) {
      releaseAfterCheck();
    } else if (!holding) {
      send.run();
      if (age > REFRESH && !refreshing) {
        refreshing = true;
        check(() -> refreshing = false);
      }
    }
  }

  void releaseAfterCheck() {
    if (!holding) {
      holding = true;
      check(
          () -> {
            holding = false;
            send.run();
          });
    }
  }

  /** Runs {@code then} if the files are there. */
  void check(Runnable then) {
    double began = clock.now();
    epoch
        .isCurrent()
        .listen(
            current -> {
              if (current) {
                seenAt = Math.max(seenAt, began);
                then.run();
              } else {
                onCleared.run();
              }
            },
            impossible -> {});
  }
}
