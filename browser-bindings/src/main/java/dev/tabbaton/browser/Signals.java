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
    Js.Task stop = share(abortSignal, forward);
    return stop::run;
  }

  /**
   * Adding a listener takes time in proportion to those that there are, so all the calls on a
   * signal share one.
   */
  @JSBody(
      params = {"signal", "handler"},
      script =
          """
          var key = Symbol.for('tab-baton-signals'), all = globalThis[key] || (globalThis[key] = new WeakMap());
          var shared = all.get(signal), entry = {handler: handler};
          if (!shared) {
            shared = new Set();
            shared.handleEvent = function() { shared.forEach(function(each) { each.handler(signal); }); };
            all.set(signal, shared);
          }
          if (shared.add(entry).size === 1) signal.addEventListener('abort', shared);
          return function() { if (shared.delete(entry) && !shared.size) signal.removeEventListener('abort', shared); };
          """)
  private static native Js.Task share(JSObject signal, Js.Handler handler);

  @JSBody(script = "return new AbortController();")
  static native JSObject newController();

  @JSBody(
      params = {"controller", "reason"},
      script = "controller.abort(reason);")
  static native void abort(JSObject controller, JSObject reason);
}
