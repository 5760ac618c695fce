package dev.tabbaton.internal.files;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.PlatformException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits out ghost handles: those of a worker that is gone, or going, and still has its files. */
public final class Ghosts {
  private static final double MAX_DELAY = 500;

  private Ghosts() {}

  /** Repeats {@code attempt} for as long as it fails in a way that time can cure. */
  public static <T extends @Nullable Object> Promise<T> outwait(
      Clock clock, Signal stop, Supplier<Promise<T>> attempt) {
    Promise<T> result = new Promise<>();
    repeat(clock, stop, attempt, clock.now(), result);
    return result;
  }

  private static <T extends @Nullable Object> void repeat(
      Clock clock, Signal stop, Supplier<Promise<T>> attempt, double began, Promise<T> result) {
    Throwable reason = stop.reason();
    if (reason != null) {
      result.reject(reason);
      return;
    }
    Promise.attempt(attempt)
        .listen(
            result::resolve,
            error -> {
              double waited = clock.now() - began;
              // WebKit says the second.
              if (PlatformException.is(error, PlatformException.NO_MODIFICATION_ALLOWED)
                  || PlatformException.is(error, PlatformException.INVALID_STATE)) {
                // A delay in proportion to the wait so far adds at most an eighth to it.
                double delay = Math.min(MAX_DELAY, 1 + waited / 8);
                clock.after(delay, () -> repeat(clock, stop, attempt, began, result));
              } else {
                result.reject(error);
              }
            });
  }
}
