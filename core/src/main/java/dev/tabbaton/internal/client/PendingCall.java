package dev.tabbaton.internal.client;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Value;

/** A call, from when it is made until it settles. */
final class PendingCall {
  private static final double MAX_HEAD_START = 100;

  final Promise<Value> result = new Promise<>();
  final Delivery delivery;
  final double timeout;
  final double deadline;
  Value request;

  /** Its request is still to come, and the calls after it wait. */
  boolean incomplete;

  Subscription onAbort = Subscription.NONE;

  /** Zero until it is first sent, and then the same for every owner. */
  double sequence;

  /** How many owners may have run it. */
  int sends;

  double stamp;
  int crashes;

  /** What the owner said that it cost. */
  double ran;

  int rows;

  PendingCall(Value request, Delivery delivery, double timeout, double now) {
    this.request = request;
    this.delivery = delivery;
    this.timeout = timeout;
    this.deadline = now + timeout;
  }

  /**
   * An owner gives up a little before the caller, so that the caller hears a sure "no". It is the
   * same moment for every owner, or the next could run a call that the last had passed over.
   */
  double ownersDeadline() {
    return deadline - Math.min(MAX_HEAD_START, timeout / 10);
  }

  BatonException qualify(BatonException error) {
    return error.with(sends == 0 ? Applied.NO : Applied.UNKNOWN);
  }
}
