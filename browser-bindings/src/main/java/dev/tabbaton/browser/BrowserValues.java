package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSByRef;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/** Makes JavaScript values. */
final class BrowserValues implements Values {
  private @Nullable JSObject decoder;
  private @Nullable JSObject encoder;

  @Override
  public Value nothing() {
    return JsValue.wrap(fromText(null));
  }

  @Override
  public Value bool(boolean flag) {
    return JsValue.wrap(fromBoolean(flag));
  }

  @Override
  public Value number(double number) {
    return JsValue.wrap(fromNumber(number));
  }

  @Override
  public Value bigint(long integer) {
    return JsValue.wrap(fromLong(integer));
  }

  @Override
  public Value string(String text) {
    return JsValue.wrap(fromText(text));
  }

  @Override
  public Value bytes(byte[] bytes) {
    return JsValue.wrap(view(bytes, 0, bytes.length));
  }

  @Override
  public Value blob(Blob blob) {
    return JsValue.wrap(((BrowserBlob) blob).js);
  }

  @Override
  public ListValue list() {
    return JsValue.wrap(newArray());
  }

  @Override
  public ObjectValue object() {
    return JsValue.wrap(newObject());
  }

  @Override
  public Blob join(List<Value> parts) {
    ListValue list = list();
    for (Value part : parts) {
      list.add(part);
    }
    return new BrowserBlob(newBlob(JsValue.unwrap(list)));
  }

  @Override
  public Promise<Blob> gather(Supplier<Promise<byte[]>> next) {
    return Promises.fromPlatform(
            blobOfStream(() -> Promises.toJs(next, this::bytes, Errors::toPlainJs)))
        .map(Value::asBlob);
  }

  @Override
  public Value snapshot(Value value) {
    return JsValue.wrap(Snapshots.take(JsValue.unwrap(value)));
  }

  @Override
  public String decode(byte[] bytes, int offset, int length) {
    if (decoder == null) {
      decoder = newDecoder();
    }
    return decodeWith(decoder, view(bytes, offset, length));
  }

  @Override
  public byte[] encode(String text) {
    if (encoder == null) {
      encoder = newEncoder();
    }
    return JsValue.wrap(encodeWith(encoder, text)).asBytes();
  }

  /** A {@code Uint8Array} over part of {@code bytes}. */
  @JSBody(
      params = {"bytes", "offset", "length"},
      script = "return new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length);")
  static native JSObject view(@JSByRef byte[] bytes, int offset, int length);

  @JSBody(params = "value", script = "return value;")
  static native JSObject fromNumber(double value);

  @JSBody(params = "value", script = "return value;")
  static native JSObject fromText(@Nullable String value);

  @JSBody(params = "value", script = "return value;")
  private static native JSObject fromBoolean(boolean value);

  @JSBody(params = "value", script = "return value;")
  private static native JSObject fromLong(long value);

  @JSBody(script = "return [];")
  private static native JSObject newArray();

  @JSBody(script = "return {};")
  private static native JSObject newObject();

  @JSBody(params = "parts", script = "return new Blob(parts);")
  private static native JSObject newBlob(JSObject parts);

  @JSFunctor
  private interface Chunks extends JSObject {
    JSObject next();
  }

  /** Unlike the constructor of Blob, this never needs all the bytes in memory. */
  @JSBody(
      params = "next",
      script =
          """
          var source = {pull: function(stream) {
            return next().then(function(chunk) { if (chunk.length) stream.enqueue(chunk); else stream.close(); });
          }};
          return new Response(new ReadableStream(source)).blob();
          """)
  private static native JSObject blobOfStream(Chunks next);

  @JSBody(script = "return new TextDecoder('utf-8', {ignoreBOM: true});")
  private static native JSObject newDecoder();

  @JSBody(script = "return new TextEncoder();")
  private static native JSObject newEncoder();

  @JSBody(
      params = {"decoder", "bytes"},
      script = "return decoder.decode(bytes);")
  private static native String decodeWith(JSObject decoder, JSObject bytes);

  @JSBody(
      params = {"encoder", "text"},
      script = "return encoder.encode(text);")
  private static native JSObject encodeWith(JSObject encoder, String text);
}
