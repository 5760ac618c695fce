package dev.tabbaton.browser;

import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * Carries abort signals across, in both directions.
 *
 * @hidden It is public for the npm package.
 */
public final class Signals {
  private Signals() {}

  /** An {@code AbortSignal} that follows {@code signal}. */
  public static JSObject toJs(Signal signal) {
    JSObject controller = newController();
    signal.onAbort(reason -> abort(controller, Errors.toJs(reason)));
    return Js.get(controller, "signal");
  }

  /** Makes {@code target} follow an {@code AbortSignal}, until cancelled. */
  static Subscription follow(JSObject abortSignal, Signal target) {
    Js.Handler forward = event -> target.abort(Errors.fromJs(Js.get(abortSignal, "reason")));
    if (Js.flag(abortSignal, "aborted")) {
      forward.handle(abortSignal);
      return Subscription.NONE;
    }
    return Js.listen(abortSignal, "abort", forward);
  }

  @JSBody(script = "return new AbortController();")
  static native JSObject newController();

  @JSBody(
      params = {"controller", "reason"},
      script = "controller.abort(reason);")
  static native void abort(JSObject controller, JSObject reason);
}
