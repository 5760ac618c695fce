package dev.tabbaton.upload;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.platform.Platform;

/** Decides what follows a failed call, from its error and the failures since the last progress. */
final class Retries {
  /** The call that failed. */
  enum Call {
    CREATE,
    OFFSET,
    SEND,
    /** To confirm or to finish. */
    END
  }

  enum Next {
    PAUSE,
    /** Pause, and let another upload have the slot meanwhile. */
    REST,
    START_OVER,
    FAIL
  }

  /**
   * A conflict of offsets ends when the offset is asked again. One that stays is about something
   * else: Supabase Storage answers 409 to every chunk once the object's name is taken.
   */
  private static final int CONFLICTS = 5;

  private static final int FAILURES_IN_A_SLOT = 3;

  int failures;
  private int conflicts;

  /** Waits for as long as the server asked, and then backs off. */
  static Promise<Void> pause(Platform platform, Throwable error, int earlierFailures, Signal stop) {
    Promise<Void> allowed =
        error instanceof Transport.Refusal refusal && refusal.retryAfter > 0
            ? Delays.sleep(platform, refusal.retryAfter, stop)
            : Promise.done();
    return allowed.then(woken -> Delays.backOff(platform, earlierFailures, stop));
  }

  void reset() {
    failures = 0;
    conflicts = 0;
  }

  /** {@code retried} is whether the upload has been resumed after it failed. */
  Next after(Call call, Throwable error, boolean retried) {
    if (!(error instanceof Transport.Refusal refusal)) {
      // When the network is down, it is the requests for the offset that keep failing.
      return BatonException.is(error, BatonException.Code.MISUSE)
          ? Next.FAIL
          : pauseOrRest(call == Call.SEND);
    } else if (refusal.status == 409 && (call == Call.CREATE || ++conflicts >= CONFLICTS)) {
      return Next.FAIL;
    } else if (refusal.mayPass()) {
      return pauseOrRest(refusal.maySpareOthers());
    }
    // tus lets a server answer 403 for an address that it has forgotten. That can also mean a bad
    // token, so the address is given up only once the user has had the chance to mend that.
    boolean dead = call != Call.CREATE && (refusal.isGone() || (call == Call.OFFSET && retried));
    return dead ? Next.START_OVER : Next.FAIL;
  }

  private Next pauseOrRest(boolean maySpareOthers) {
    return maySpareOthers && failures >= FAILURES_IN_A_SLOT ? Next.REST : Next.PAUSE;
  }
}
