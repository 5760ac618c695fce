package dev.tabbaton.internal.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.Epoch;
import dev.tabbaton.platform.Clock;

/**
 * Holds replies back unless the files were seen to exist at most a second before they were made. A
 * check speaks only for the moment at which it began, however late its answer comes.
 */
final class ClearingGuard {
  /** From this age a check runs beside the calls, so that a busy owner never waits for one. */
  private static final double REFRESH = 400;

  private static final double STALE = 850;

  private final Clock clock;
  private final Epoch epoch;
  private final Replies replies;
  private final Runnable onChange;

  /** When the latest check that found the files began. */
  private double seenAt;

  /** The replies that are held need a check that began no earlier than this. */
  private double neededAt;

  private boolean refreshing;
  private boolean holding;
  private boolean behind;
  private boolean cleared;

  /** {@code onChange} runs when {@link #isBehind} or {@link #isCleared} has changed. */
  ClearingGuard(Clock clock, Epoch epoch, Replies replies, Runnable onChange) {
    this.clock = clock;
    this.epoch = epoch;
    this.replies = replies;
    this.onChange = onChange;
    seenAt = clock.now();
  }

  /**
   * Whether calls have outrun a check. None should run now, or its reply would outdate the next
   * too.
   */
  boolean isBehind() {
    return behind;
  }

  boolean isCleared() {
    return cleared;
  }

  /** Sends now, or after a check. */
  void release() {
    double now = clock.now();
    if (holding || now - seenAt > STALE) {
      holdUntilSeenAt(now - STALE);
      return;
    }
    replies.send();
    if (now - seenAt > REFRESH && !refreshing) {
      refreshing = true;
      check().always(() -> refreshing = false);
    }
  }

  /** Sends after a check that begins now or later. */
  void releaseAfterCheck() {
    holdUntilSeenAt(clock.now());
  }

  private void holdUntilSeenAt(double time) {
    neededAt = Math.max(neededAt, time);
    if (!holding) {
      holding = true;
      check().always(this::sendOrCheckAgain);
    }
  }

  private void sendOrCheckAgain() {
    boolean wasBehind = behind;
    behind = seenAt < neededAt;
    if (behind) {
      check().always(this::sendOrCheckAgain);
    } else {
      holding = false;
      replies.send();
    }
    if (behind != wasBehind) {
      onChange.run();
    }
  }

  /** Resolves if the files are there. Otherwise it never settles. */
  Promise<Void> check() {
    double began = clock.now();
    return epoch
        .isCurrent()
        .then(
            current -> {
              if (!current) {
                cleared = true;
                onChange.run();
                return new Promise<>();
              }
              seenAt = Math.max(seenAt, began);
              return Promise.done();
            });
  }
}
