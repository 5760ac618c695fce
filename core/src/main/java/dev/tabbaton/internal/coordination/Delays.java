package dev.tabbaton.internal.coordination;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import org.jspecify.annotations.Nullable;

/** Waits that a timer or a signal ends. */
public final class Delays {
  private static final double FIRST_RETRY = 500;
  private static final double SLOWEST_RETRY = 30_000;

  private Delays() {}

  /** Rejects with the signal's reason if that aborts first. */
  public static Promise<Void> sleep(Platform platform, double delay, Signal signal) {
    Promise<Void> woken = new Promise<>();
    Subscription timer = platform.clock().after(delay, () -> woken.resolve(null));
    return unless(signal, woken).always(timer::cancel);
  }

  /** Sleeps twice as long after each failure, with jitter so that tabs do not retry in step. */
  public static Promise<Void> backOff(Platform platform, int earlierFailures, Signal signal) {
    return sleep(platform, afterFailures(platform, earlierFailures), signal);
  }

  /** How long {@link #backOff} sleeps. */
  public static double afterFailures(Platform platform, int earlierFailures) {
    double longest = Math.min(SLOWEST_RETRY, FIRST_RETRY * (1 << Math.min(earlierFailures, 16)));
    return longest * (1 + platform.random()) / 2;
  }

  /** Settles as {@code work} does, unless {@code signal} aborts first. */
  public static <T extends @Nullable Object> Promise<T> unless(Signal signal, Promise<T> work) {
    Promise<T> first = new Promise<>();
    Subscription abort = signal.onAbort(first::reject);
    work.forwardTo(first);
    return first.always(abort::cancel);
  }

  /** Resolves when {@code work} has settled, whichever way. */
  public static Promise<Void> settled(Promise<?> work) {
    return work.toVoid().recover(error -> Promise.done());
  }

  /** The same, but after {@code limit} at the latest. */
  public static Promise<Void> atMost(Platform platform, double limit, Promise<?> work) {
    Promise<Void> first = new Promise<>();
    Subscription timer = platform.clock().after(limit, () -> first.resolve(null));
    settled(work).forwardTo(first);
    return first.always(timer::cancel);
  }
}
