package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSObject;

/**
 * Reads a {@link Wait} from options that the facade has checked.
 *
 * @hidden It is public for the npm package.
 */
public final class Waits {
  private Waits() {}

  /**
   * Runs {@code work} under the timeout and signal of {@code options}, which may be undefined, with
   * what it leaves out taken from {@code usual}. It stops listening when the work ends, since one
   * signal may serve any number of calls.
   */
  public static <T extends @Nullable Object> Promise<T> during(
      JSObject options, Wait usual, Function<Wait, Promise<T>> work) {
    if (Js.isAbsent(options)) {
      return work.apply(usual);
    }
    boolean timed = !Js.isAbsent(Js.get(options, "timeout"));
    Wait wait = timed ? new Wait(Js.number(options, "timeout"), usual.signal()) : usual;
    JSObject abortSignal = Js.get(options, "signal");
    if (Js.isAbsent(abortSignal)) {
      return work.apply(wait);
    }
    Signal signal = new Signal();
    Subscription following = Signals.follow(abortSignal, signal);
    return Promise.attempt(() -> work.apply(wait.with(signal))).always(following::cancel);
  }
}
