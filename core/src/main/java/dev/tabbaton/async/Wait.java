package dev.tabbaton.async;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a wait and any SQL, never a user's callback.
 *
 * @param timeout milliseconds; infinity waits for ever
 * @param signal ends the wait early, with the signal's reason
 */
public record Wait(double timeout, @Nullable Signal signal) {
  public static final Wait DEFAULT = new Wait(30_000, null);
  public static final Wait FOREVER = new Wait(Double.POSITIVE_INFINITY, null);

  public static Wait upTo(double milliseconds) {
    return new Wait(milliseconds, null);
  }

  public static Wait upTo(Duration time) {
    return upTo(millis(time));
  }

  /**
   * A duration in the milliseconds that the options count in. The longest is not too long for it.
   *
   * @hidden It is public for the other packages.
   */
  public static double millis(Duration time) {
    if (time.getSeconds() < 0) {
      throw new BatonException(BatonException.Code.MISUSE, "A duration cannot be negative.");
    }
    return (double) time.getSeconds() * 1000 + time.getNano() / 1e6;
  }

  public Wait with(Signal abort) {
    return new Wait(timeout, abort);
  }
}
