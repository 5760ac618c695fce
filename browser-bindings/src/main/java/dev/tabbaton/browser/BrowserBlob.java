package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A {@code Blob} or a {@code File}. */
final class BrowserBlob implements Blob {
  final JSObject js;

  BrowserBlob(JSObject js) {
    this.js = js;
  }

  @Override
  public long size() {
    return (long) Js.number(js, "size");
  }

  @Override
  public Blob slice(long from, long to) {
    return new BrowserBlob(cut(js, (double) from, (double) to));
  }

  @Override
  public Promise<byte[]> read() {
    return Promises.fromPlatform(bytesOf(js)).map(Value::asBytes);
  }

  @JSBody(
      params = {"blob", "from", "to"},
      script = "return blob.slice(from, to);")
  private static native JSObject cut(JSObject blob, double from, double to);

  @JSBody(
      params = "blob",
      script =
          "return blob.arrayBuffer().then(function(buffer) { return new Uint8Array(buffer); });")
  private static native JSObject bytesOf(JSObject blob);
}
