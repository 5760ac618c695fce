package dev.tabbaton.platform;

import dev.tabbaton.async.Subscription;

/**
 * Time and the event loop. All times are milliseconds. In a prerendered page {@link #now}, timers
 * and tasks stand still until the page is shown.
 */
public interface Clock {
  /** Never goes back. Comparable only within one context. */
  double now();

  /** Since 1970. Comparable between tabs and restarts, but the user can set it. */
  double wallTime();

  /** A timer, which a hidden page runs late. Any delay works, and an infinite one never fires. */
  Subscription after(double delay, Runnable task);

  /** Runs before the current task ends. */
  void microtask(Runnable task);

  /** Runs in a task of its own, so that waiting messages get a turn. Never throttled. */
  void nextTask(Runnable task);
}
