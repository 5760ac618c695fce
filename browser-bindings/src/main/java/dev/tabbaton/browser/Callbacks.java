package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Value;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * Calls users' functions. What they throw is always caught in JavaScript, because TeaVM skips
 * {@code catch} and {@code finally} for a primitive or a frozen error. There are no varargs,
 * because TeaVM makes a weak reference for each element of a Java array.
 *
 * @hidden It is public for the npm package.
 */
public final class Callbacks {
  private Callbacks() {}

  /** Calls {@code function} now and awaits its result. It settles in a later microtask. */
  public static Promise<Value> call(JSObject function) {
    return Promises.fromJs(applyAsync(function, list()));
  }

  public static Promise<Value> call(JSObject function, JSObject argument) {
    return Promises.fromJs(applyAsync(function, list(argument)));
  }

  public static Promise<Value> call(JSObject function, JSObject first, JSObject second) {
    return Promises.fromJs(applyAsync(function, list(first, second)));
  }

  /** Calls {@code function} and awaits nothing. It throws what {@link Errors#fromJs} gives. */
  public static Value callNow(JSObject function) {
    return valueOf(apply(function, list()));
  }

  public static Value callNow(JSObject function, JSObject argument) {
    return valueOf(apply(function, list(argument)));
  }

  public static Value callNow(JSObject function, JSObject first, JSObject second) {
    return valueOf(apply(function, list(first, second)));
  }

  private static Value valueOf(JSObject outcome) {
    if (Js.flag(outcome, "failed")) {
      throw Errors.fromJs(Js.get(outcome, "value"));
    }
    return JsValue.wrap(Js.get(outcome, "value"));
  }

  /** Calls a listener now. What it throws is shown as an uncaught error. */
  public static void notify(JSObject listener) {
    reportFailure(apply(listener, list()));
  }

  public static void notify(JSObject listener, JSObject argument) {
    reportFailure(apply(listener, list(argument)));
  }

  public static void notify(JSObject listener, JSObject first, JSObject second) {
    reportFailure(apply(listener, list(first, second)));
  }

  private static void reportFailure(JSObject outcome) {
    if (Js.flag(outcome, "failed")) {
      report(Js.get(outcome, "value"));
    }
  }

  /** The function that JavaScript calls to cancel. */
  public static JSObject unsubscribe(Subscription subscription) {
    return asFunction(subscription::cancel);
  }

  @JSBody(params = "error", script = "reportError(error);")
  static native void report(JSObject error);

  @JSBody(params = "task", script = "return function() { task(); };")
  private static native JSObject asFunction(Js.Task task);

  @JSBody(
      params = {"callback", "values"},
      script =
          """
          try {
            return {failed: false, value: callback.apply(undefined, values)};
          } catch (error) {
            return {failed: true, value: error};
          }
          """)
  private static native JSObject apply(JSObject callback, JSObject values);

  @JSBody(
      params = {"callback", "values"},
      script =
          """
          try {
            return callback.apply(undefined, values);
          } catch (error) {
            return Promise.reject(error);
          }
          """)
  private static native JSObject applyAsync(JSObject callback, JSObject values);

  @JSBody(script = "return [];")
  private static native JSObject list();

  @JSBody(params = "only", script = "return [only];")
  private static native JSObject list(JSObject only);

  @JSBody(
      params = {"first", "second"},
      script = "return [first, second];")
  private static native JSObject list(JSObject first, JSObject second);
}
