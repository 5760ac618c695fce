package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Value;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/**
 * Carries promises across, in both directions.
 *
 * @hidden It is public for the npm package.
 */
public final class Promises {
  @JSFunctor
  private interface Executor extends JSObject {
    void start(Js.Handler resolve, Js.Handler reject);
  }

  private Promises() {}

  /** Starts {@code work} now. What it or {@code convert} throws becomes a rejection. */
  public static <T extends @Nullable Object> JSObject toJs(
      Supplier<Promise<T>> work, Function<? super T, Value> convert) {
    return toJs(work, convert, Errors::toJs);
  }

  /** The platform passes {@link Errors#toPlainJs}, so as to need nothing from the npm package. */
  static <T extends @Nullable Object> JSObject toJs(
      Supplier<Promise<T>> work,
      Function<? super T, Value> convert,
      Function<Throwable, JSObject> convertError) {
    return newPromise(
        (resolve, reject) -> {
          Promise<Value> answer = Promise.attempt(work).map(convert);
          // Firefox searches all unhandled rejections when one gets a handler, so the caller is
          // given the time to add its handler first.
          Js.Handler refuse = answer.isSettled() ? deferred(reject) : reject;
          answer.listen(
              value -> resolve.handle(JsValue.unwrap(value)),
              error -> refuse.handle(convertError.apply(error)));
        });
  }

  /** The same, for work whose result JavaScript does not see. */
  public static <T extends @Nullable Object> JSObject toJs(Supplier<Promise<T>> work) {
    return toJs(work, ignored -> JsValue.wrap(Js.undefined()));
  }

  /** Awaits a user's promise, thenable or plain value. */
  public static Promise<Value> fromJs(JSObject awaited) {
    Promise<Value> promise = new Promise<>();
    await(
        awaited,
        value -> promise.resolve(JsValue.wrap(value)),
        error -> promise.reject(Errors.fromJs(error)));
    return promise;
  }

  /** Awaits a browser API, whose failure becomes a {@code PlatformException}. */
  static Promise<Value> fromPlatform(JSObject awaited) {
    Promise<Value> promise = new Promise<>();
    await(
        awaited,
        value -> promise.resolve(JsValue.wrap(value)),
        error -> promise.reject(Errors.fromPlatform(error)));
    return promise;
  }

  @JSBody(
      params = "handler",
      script = "return function(value) { queueMicrotask(function() { handler(value); }); };")
  private static native Js.Handler deferred(Js.Handler handler);

  @JSBody(params = "executor", script = "return new Promise(executor);")
  private static native JSObject newPromise(Executor executor);

  @JSBody(
      params = {"awaited", "onValue", "onError"},
      script = "Promise.resolve(awaited).then(onValue, onError);")
  private static native void await(JSObject awaited, Js.Handler onValue, Js.Handler onError);
}
