package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.platform.Value;
import dev.tabbaton.upload.Transport.Refusal;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** Reads the HTTP status of what an app's request has thrown. */
final class Refusals {
  private Refusals() {}

  /** The same outcome, with an error that has a {@code status} as a {@link Refusal}. */
  static Promise<Value> sort(Promise<Value> request) {
    return request.recover(error -> Promise.rejected(asRefusal(error)));
  }

  private static Throwable asRefusal(Throwable error) {
    if (!(error instanceof Thrown thrown)) {
      return error;
    }
    JSObject value = JsValue.unwrap(thrown.value());
    int status = statusOf(value);
    double now = BrowserPlatform.get().clock().wallTime();
    return status == 0 ? error : new Refusal(status, error, retryAfterOf(value, now));
  }

  /** In milliseconds, from a number of seconds or a date. */
  @JSBody(
      params = {"error", "now"},
      script =
          "var after = String(error.retryAfter);"
              + "return (isNaN(after) ? Date.parse(after) - now : after * 1000) || 0;")
  private static native double retryAfterOf(JSObject error, double now);

  @JSBody(
      params = "error",
      script = "return error != null && Number.isInteger(error.status) ? error.status : 0;")
  private static native int statusOf(JSObject error);
}
