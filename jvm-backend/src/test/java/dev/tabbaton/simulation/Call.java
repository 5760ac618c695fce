package dev.tabbaton.simulation;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.emulator.model.Context;

/** One call of the library, and how it ended. */
final class Call {
  final int number;
  final String what;
  final Context page;
  final double madeAt;
  final double timeout;
  double settledAt = Double.POSITIVE_INFINITY;
  Throwable error;

  /** Whether its tab was visible and running from start to end. */
  boolean awake;

  /** It is for a database or a service. */
  boolean needsOwner;

  Call(int number, String what, Context page, double madeAt, double timeout) {
    this.number = number;
    this.what = what;
    this.page = page;
    this.madeAt = madeAt;
    this.timeout = timeout;
  }

  boolean isSettled() {
    return settledAt != Double.POSITIVE_INFINITY;
  }

  boolean resolved() {
    return isSettled() && error == null;
  }

  /** Null unless it rejected with an error of the library's. */
  BatonException.Code code() {
    return error instanceof BatonException ours ? ours.code() : null;
  }

  @Override
  public String toString() {
    return "call " + number + " (" + what + ", " + page + ")";
  }
}
