package dev.tabbaton.calls;

import dev.tabbaton.async.Promise;
import dev.tabbaton.files.Epoch;
import dev.tabbaton.platform.Clock;

/**
 * Holds replies back unless the files were seen to exist at most a second before they were made. A
 * check speaks only for the moment at which it began, however late its answer comes.
 */
final class ClearingGuard {
  /** What the guard acts on. */
  interface Host {
    /** Sends the replies so far. */
    void send();

    /** While this is set, no call should run: its reply would outdate the check under way. */
    void setPaused(boolean paused);

    void cleared();
  }

  /** From this age a check runs beside the calls, so that a busy owner never waits for one. */
  private static final double REFRESH = 400;

  private static final double STALE = 850;

  private final Clock clock;
  private final Epoch epoch;
  private final Host host;

  /** When the latest check that found the files began. */
  private double seenAt;

  /** The replies that are held need a check that began no earlier than this. */
  private double neededAt;

  private boolean refreshing;
  private boolean holding;

  ClearingGuard(Clock clock, Epoch epoch, Host host) {
    this.clock = clock;
    this.epoch = epoch;
    this.host = host;
    seenAt = clock.now();
  }

  /** Sends now, or after a check. */
  void release() {
    double now = clock.now();
    if (holding || now - seenAt > STALE) {
      holdUntilSeenAt(now - STALE);
      return;
    }
    host.send();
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
      check().always(() -> sendOrCheckAgain(false));
    }
  }

  private void sendOrCheckAgain(boolean paused) {
    if (seenAt < neededAt) {
      host.setPaused(true);
      check().always(() -> sendOrCheckAgain(true));
      return;
    }
    holding = false;
    host.send();
    if (paused) {
      host.setPaused(false);
    }
  }

  /** Resolves if the files are there. Otherwise it tells the host, and never settles. */
  Promise<Void> check() {
    double began = clock.now();
    return epoch
        .isCurrent()
        .then(
            current -> {
              if (!current) {
                host.cleared();
                return new Promise<>();
              }
              seenAt = Math.max(seenAt, began);
              return Promise.done();
            });
  }
}
