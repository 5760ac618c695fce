package dev.tabbaton.browser;

import dev.tabbaton.async.Subscription;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/**
 * The few JavaScript operations that every binding needs.
 *
 * @hidden It is public for the npm package.
 */
public final class Js {
  /**
   * A function of no arguments.
   *
   * @hidden It is public for the npm package.
   */
  @JSFunctor
  public interface Task extends JSObject {
    void run();
  }

  /**
   * A function of one argument.
   *
   * @hidden It is public for the npm package.
   */
  @JSFunctor
  public interface Handler extends JSObject {
    void handle(JSObject argument);
  }

  private Js() {}

  @JSBody(script = "return undefined;")
  public static native JSObject undefined();

  /** True of {@code undefined} as well as {@code null}. */
  @JSBody(params = "value", script = "return value == null;")
  public static native boolean isAbsent(@Nullable JSObject value);

  /** A property, inherited or not. */
  @JSBody(
      params = {"target", "key"},
      script = "return target[key];")
  public static native JSObject get(JSObject target, String key);

  @JSBody(
      params = {"target", "key"},
      script = "return String(target[key]);")
  public static native String text(JSObject target, String key);

  @JSBody(
      params = {"target", "key"},
      script = "return target[key];")
  public static native double number(JSObject target, String key);

  @JSBody(
      params = {"target", "key"},
      script = "return !!target[key];")
  public static native boolean flag(JSObject target, String key);

  /** Listens for a DOM event. */
  public static Subscription listen(JSObject target, String type, Handler handler) {
    Task remove = addListener(target, type, handler);
    return () -> remove.run();
  }

  @JSBody(
      params = {"target", "type", "handler"},
      script =
          """
          var listener = function(event) { handler(event); };
          target.addEventListener(type, listener);
          return function() { target.removeEventListener(type, listener); };
          """)
  private static native Task addListener(JSObject target, String type, Handler handler);
}
