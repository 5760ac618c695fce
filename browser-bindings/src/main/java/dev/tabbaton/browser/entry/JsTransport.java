package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Signals;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.upload.Transport;
import java.util.function.LongConsumer;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A transport written in JavaScript, whose answers the facade has checked. */
final class JsTransport implements Transport {
  private final Values values = BrowserPlatform.get().values();
  private final JSObject options;

  JsTransport(JSObject options) {
    this.options = options;
  }

  @Override
  public boolean takesAnyChunkSize() {
    return JsValue.wrap(options).get("anyChunkSize").asBoolean();
  }

  @Override
  public Promise<String> create(Target target) {
    return call("create", request(target)).map(Value::asString);
  }

  @Override
  public Promise<Long> offset(Target target, String url) {
    return call("offset", request(target).put("url", url)).map(at -> (long) at.asNumber());
  }

  @Override
  public Promise<Long> send(
      Target target, String url, Blob file, long offset, LongConsumer progress) {
    JSObject onProgress = asFunction(at -> progress.accept((long) JsValue.wrap(at).asNumber()));
    Value request =
        request(target)
            .put("url", url)
            .put("file", values.blob(file))
            .put("offset", (double) offset)
            .put("onProgress", JsValue.wrap(onProgress));
    return call("send", request).map(at -> (long) at.asNumber());
  }

  @Override
  public Promise<Boolean> confirm(Target target, String url) {
    return call("confirm", request(target).put("url", url)).map(Value::asBoolean);
  }

  @Override
  public Promise<Void> finish(Target target, String url) {
    return call("finish", request(target).put("url", url)).toVoid();
  }

  @Override
  public Promise<Void> abandon(Target target, String url) {
    return call("abandon", request(target).put("url", url)).toVoid();
  }

  private Values.ObjectValue request(Target target) {
    return values
        .object()
        .put("id", target.id())
        .put("name", target.name())
        .put("type", target.type())
        .put("size", (double) target.size())
        .put("metadata", UploadsHandle.toValue(target.metadata()))
        .put("chunkSize", (double) target.chunkSize())
        .put("signal", JsValue.wrap(Signals.toJs(target.signal())));
  }

  private Promise<Value> call(String method, Value request) {
    return Refusals.sort(
        Callbacks.call(
            Js.get(options, "call"),
            JsValue.unwrap(values.string(method)),
            JsValue.unwrap(request)));
  }

  @JSBody(
      params = "handler",
      script = "return function(position) { handler(Math.floor(position) || 0); };")
  private static native JSObject asFunction(Js.Handler handler);
}
