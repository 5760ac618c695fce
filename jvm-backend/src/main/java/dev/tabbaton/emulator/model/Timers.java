package dev.tabbaton.emulator.model;

import dev.tabbaton.async.Subscription;
import java.util.ArrayList;
import java.util.List;

/** One context's timers. They keep their order, and a hidden page gets them only in ticks. */
final class Timers {
  private final Context context;
  private final Scheduler scheduler;
  private final List<Task> throttled = new ArrayList<>();
  private Subscription tick = Subscription.NONE;
  private double floor;
  private int count;

  Timers(Context context, Scheduler scheduler) {
    this.context = context;
    this.scheduler = scheduler;
  }

  int count() {
    return count;
  }

  Subscription set(double delay, Runnable body) {
    double due = Math.max(floor, scheduler.now() + (delay > 0 ? delay : 0));
    Task task = new Task(context, null, body, due);
    Subscription cancel =
        () -> {
          if (task.body != null) {
            task.body = null;
            count--;
          }
        };
    task.body =
        () -> {
          cancel.cancel();
          body.run();
        };
    count++;
    scheduler.enqueue(task);
    return cancel;
  }

  /** Whether a timer that is due must wait for the hidden page's next tick. */
  boolean throttle(Task timer) {
    if (context.kind() != Context.Kind.PAGE || context.tab().isVisible() || timer.ticked) {
      return false;
    }
    throttled.add(timer);
    if (throttled.size() == 1) {
      tick = scheduler.after(context.tab().untilNextTick(), this::release);
    }
    return true;
  }

  void release() {
    tick.cancel();
    for (Task timer : throttled) {
      timer.ticked = true;
      scheduler.enqueue(timer);
    }
    throttled.clear();
  }

  /** Picks the time at which overdue timers will run. No new timer goes ahead of them. */
  double catchUpTime() {
    floor = Math.max(floor, scheduler.now() + scheduler.latency());
    return floor;
  }
}
