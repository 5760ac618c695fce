package dev.tabbaton.internal.util;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Clock;

/**
 * The clock of a prerendered page. The browser holds back that page's locks, workers and files but
 * not its timers, so every deadline would pass unseen. Here time, timers and tasks wait as well.
 */
public final class StandingClock implements Clock {
  private final Clock real;
  private final Promise<Void> running = new Promise<>();
  private double shownAt;

  public StandingClock(Clock real) {
    this.real = real;
  }

  /** Call it when the page is shown. */
  public void start() {
    shownAt = real.now();
    running.resolve(null);
  }

  @Override
  public double now() {
    return running.isSettled() ? real.now() - shownAt : 0;
  }

  @Override
  public double wallTime() {
    return real.wallTime();
  }

  @Override
  public Subscription after(double delay, Runnable task) {
    Subscription[] timer = {Subscription.NONE};
    boolean[] cancelled = {false};
    running.always(() -> timer[0] = cancelled[0] ? Subscription.NONE : real.after(delay, task));
    return () -> {
      cancelled[0] = true;
      timer[0].cancel();
    };
  }

  @Override
  public void microtask(Runnable task) {
    real.microtask(task);
  }

  /** A lease is taken in such a task, so an unseen page takes none. */
  @Override
  public void nextTask(Runnable task) {
    running.always(() -> real.nextTask(task));
  }
}
