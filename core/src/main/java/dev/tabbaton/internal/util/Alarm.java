package dev.tabbaton.internal.util;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Clock;

/** One timer for many deadlines. It may ring when none is due, so its task checks and sets it. */
public final class Alarm {
  private final Clock clock;
  private final Runnable task;
  private Subscription timer = Subscription.NONE;
  private double due = Double.POSITIVE_INFINITY;

  public Alarm(Clock clock, Runnable task) {
    this.clock = clock;
    this.task = task;
  }

  /** Makes it ring no later than {@code time}, on {@link Clock#now}. */
  public void ringBy(double time) {
    if (time < due) {
      timer.cancel();
      due = time;
      timer =
          clock.after(
              Math.max(0, Math.ceil(time - clock.now())),
              () -> {
                due = Double.POSITIVE_INFINITY;
                task.run();
              });
    }
  }

  public boolean isSet() {
    return due != Double.POSITIVE_INFINITY;
  }

  public void cancel() {
    timer.cancel();
    due = Double.POSITIVE_INFINITY;
  }
}
