package dev.tabbaton.internal.client;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;

/**
 * A connection's {@code ready}, with a deadline that stands still while the connection migrates.
 */
final class Readiness {
  private Promise<Void> promise = new Promise<>();
  private double deadline = Double.POSITIVE_INFINITY;

  /** What was left of the timeout when it was stopped. */
  private double left;

  private boolean late;

  Readiness(double timeout) {
    left = timeout;
  }

  Promise<Void> promise() {
    return promise;
  }

  double deadline() {
    return promise.isSettled() ? Double.POSITIVE_INFINITY : deadline;
  }

  void runClock(double now) {
    deadline = Math.min(deadline, now + left);
  }

  void stopClock(double now) {
    left = Math.min(left, deadline - now);
    deadline = Double.POSITIVE_INFINITY;
  }

  void timeOut(BatonException why) {
    late = true;
    promise.reject(why);
  }

  /** One that has missed its deadline is replaced, since the connection works after all. */
  void renewIfLate() {
    if (late) {
      late = false;
      promise = new Promise<>();
    }
  }
}
