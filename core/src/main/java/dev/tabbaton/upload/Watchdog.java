package dev.tabbaton.upload;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Aborts a transport's call that has gone silent, as one does when the network changes under it.
 */
final class Watchdog {
  /** For the transport. It also aborts when the turn stops. */
  final Signal signal = new Signal();

  private final Clock clock;
  private final double limit;
  private final Signal stop;
  private Subscription timer = Subscription.NONE;
  private double fedAt;

  Watchdog(Platform platform, double limit, Signal stop) {
    this.clock = platform.clock();
    this.limit = limit;
    this.stop = stop;
  }

  void feed() {
    fedAt = clock.now();
  }

  <T extends @Nullable Object> Promise<T> watch(Supplier<Promise<T>> call) {
    if (stop.reason() != null) {
      return Promise.rejected(stop.reason());
    }
    Subscription stopping = stop.onAbort(signal::abort);
    feed();
    check();
    return Delays.unless(signal, Promise.attempt(call))
        .always(
            () -> {
              stopping.cancel();
              timer.cancel();
            });
  }

  private void check() {
    double left = fedAt + limit - clock.now();
    if (left >= 1) {
      timer = clock.after(left, this::check);
    } else {
      signal.abort(
          new BatonException(
              BatonException.Code.TIMEOUT,
              "The upload's server gave no sign for " + (int) (limit / 1000) + " s."));
    }
  }
}
