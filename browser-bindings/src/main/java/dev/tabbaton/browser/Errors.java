package dev.tabbaton.browser;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.platform.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSBodyImport;
import org.teavm.jso.JSExceptions;
import org.teavm.jso.JSObject;

/**
 * Carries errors across, in both directions. An error that crosses twice is the same object.
 *
 * @hidden It is public for the npm package.
 */
public final class Errors {
  /** The JavaScript side of an exception, kept among its suppressed ones. */
  private static final class Twin extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient JSObject js;

    Twin(JSObject js) {
      this.js = js;
    }
  }

  private Errors() {}

  /** A {@code BatonError}, a {@code DOMException}, or whatever the user threw. */
  public static JSObject toJs(Throwable error) {
    if (error instanceof BatonException baton && twinOf(error) == null) {
      BatonException.Applied applied = baton.applied();
      Throwable cause = baton.getCause();
      pair(
          error,
          newBatonError(
              baton.code().name(),
              baton.getMessage(),
              applied == null ? null : applied == BatonException.Applied.NO ? "no" : "unknown",
              baton.sqliteCode(),
              baton.sql(),
              cause == null ? Js.undefined() : toJs(cause)));
    }
    return toPlainJs(error);
  }

  /** What a user's code threw: a {@link BatonException} if it is ours, else {@link Thrown}. */
  static RuntimeException fromJs(JSObject thrown) {
    if (isBatonError(thrown)) {
      for (BatonException.Code code : BatonException.Code.values()) {
        if (code.name().equals(Js.text(thrown, "code"))) {
          return pair(toBatonException(code, thrown), thrown);
        }
      }
    }
    return new Thrown(JsValue.wrap(thrown), describe(thrown));
  }

  /** What a browser API threw: a {@link PlatformException} of the same name. */
  static RuntimeException fromPlatform(JSObject thrown) {
    return isError(thrown)
        ? pair(new PlatformException(Js.text(thrown, "name"), describe(thrown)), thrown)
        : new Thrown(JsValue.wrap(thrown), describe(thrown));
  }

  /** The same, for what a {@code catch} around a call to a browser API caught. */
  static RuntimeException fromCaught(RuntimeException caught) {
    JSObject thrown = JSExceptions.getJSException(caught);
    return Js.isAbsent(thrown) || !isForeign(caught) ? caught : fromPlatform(thrown);
  }

  /** Runs the body of a synchronous export, so that JavaScript catches what {@link #toJs} gives. */
  public static JSObject guard(Supplier<Value> body) {
    JSObject error;
    try {
      return JsValue.unwrap(body.get());
    } catch (RuntimeException e) {
      error = toJs(e);
    }
    return raise(error);
  }

  /** Needs nothing from the npm package, so a Java application can use the platform without it. */
  static JSObject toPlainJs(Throwable error) {
    Twin twin = twinOf(error);
    if (twin != null) {
      return twin.js;
    } else if (error instanceof Thrown thrown) {
      return JsValue.unwrap(thrown.value());
    } else if (error instanceof PlatformException platform) {
      JSObject js = newDomException(String.valueOf(error.getMessage()), platform.name());
      pair(error, js);
      return js;
    }
    String message = error.getMessage();
    JSObject js =
        newError(message == null ? error.toString() : message, JSExceptions.getJSException(error));
    pair(error, js);
    return js;
  }

  /** TeaVM wraps what JavaScript throws in a bare {@code RuntimeException}. */
  private static boolean isForeign(RuntimeException caught) {
    return caught.getClass() == RuntimeException.class;
  }

  private static BatonException toBatonException(BatonException.Code code, JSObject thrown) {
    BatonException.Applied applied =
        Js.text(thrown, "applied").equals("no")
            ? BatonException.Applied.NO
            : BatonException.Applied.UNKNOWN;
    return new BatonException(
            code,
            describe(thrown),
            Js.flag(thrown, "applied") ? applied : null,
            Js.flag(thrown, "sqliteCode") ? Js.text(thrown, "sqliteCode") : null)
        .in(Js.flag(thrown, "sql") ? Js.text(thrown, "sql") : null);
  }

  private static <T extends Throwable> T pair(T error, JSObject js) {
    error.addSuppressed(new Twin(js));
    return error;
  }

  private static @Nullable Twin twinOf(Throwable error) {
    for (Throwable suppressed : error.getSuppressed()) {
      if (suppressed instanceof Twin twin) {
        return twin;
      }
    }
    return null;
  }

  @JSBody(
      params = {"code", "message", "applied", "sqliteCode", "sql", "cause"},
      imports = @JSBodyImport(alias = "errors", fromModule = "./errors.js"),
      script =
          "return new errors.BatonError(code, message, {applied: applied, sqliteCode: sqliteCode, sql: sql, cause: cause});")
  private static native JSObject newBatonError(
      String code,
      String message,
      @Nullable String applied,
      @Nullable String sqliteCode,
      @Nullable String sql,
      JSObject cause);

  @JSBody(
      params = {"message", "name"},
      script = "return new DOMException(message, name);")
  private static native JSObject newDomException(String message, String name);

  @JSBody(
      params = {"message", "cause"},
      script = "return new Error(message, cause ? {cause: cause} : {});")
  private static native JSObject newError(String message, JSObject cause);

  @JSBody(
      params = "value",
      script =
          """
          try {
            return value instanceof Error && value.name === 'BatonError';
          } catch (error) {
            return false;
          }
          """)
  private static native boolean isBatonError(JSObject value);

  @JSBody(params = "value", script = "return value != null && typeof value.name === 'string';")
  private static native boolean isError(JSObject value);

  @JSBody(
      params = "value",
      script =
          """
          try {
            return String(value != null && value.message !== undefined ? value.message : value);
          } catch (error) {
            return 'An object was thrown.';
          }
          """)
  private static native String describe(JSObject value);

  @JSBody(params = "error", script = "throw error;")
  private static native JSObject raise(JSObject error);
}
