package dev.tabbaton.browser;

import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSByRef;
import org.teavm.jso.JSObject;

/**
 * Any JavaScript value. It is a plain class around the value, because TeaVM makes a costly wrapper
 * each time a bare {@link JSObject} is stored as an {@code Object}.
 *
 * @hidden It is public for the npm package.
 */
public final class JsValue implements Values.ListValue, Values.ObjectValue {
  private final JSObject js;

  private JsValue(JSObject js) {
    this.js = js;
  }

  public static JsValue wrap(JSObject js) {
    return new JsValue(js);
  }

  public static JSObject unwrap(Value value) {
    return ((JsValue) value).js;
  }

  @Override
  public Kind kind() {
    return switch (kindOf(js)) {
      case 0 -> Kind.NULL;
      case 1 -> Kind.BOOLEAN;
      case 2 -> Kind.NUMBER;
      case 3 -> Kind.BIGINT;
      case 4 -> Kind.STRING;
      case 5 -> Kind.BYTES;
      case 6 -> Kind.BLOB;
      case 7 -> Kind.LIST;
      case 8 -> Kind.OBJECT;
      default -> Kind.OTHER;
    };
  }

  @Override
  public boolean isNull() {
    return Js.isAbsent(js);
  }

  @Override
  public boolean asBoolean() {
    return toBoolean(js);
  }

  @Override
  public double asNumber() {
    return toNumber(js);
  }

  @Override
  public long asLong() {
    return toLong(js);
  }

  @Override
  public String asString() {
    return toText(js);
  }

  @Override
  public byte[] asBytes() {
    return toBytes(js);
  }

  @Override
  public Blob asBlob() {
    return new BrowserBlob(js);
  }

  @Override
  public int size() {
    return length(js);
  }

  @Override
  public Value at(int index) {
    return new JsValue(element(js, index));
  }

  @Override
  public List<String> keys() {
    return Arrays.asList(ownKeys(js));
  }

  @Override
  public Value get(String key) {
    return new JsValue(ownProperty(js, key));
  }

  @Override
  public JsValue add(Value element) {
    push(js, unwrap(element));
    return this;
  }

  @Override
  public JsValue add(double number) {
    push(js, BrowserValues.fromNumber(number));
    return this;
  }

  @Override
  public JsValue add(@Nullable String text) {
    push(js, BrowserValues.fromText(text));
    return this;
  }

  @Override
  public JsValue put(String key, Value property) {
    define(js, key, unwrap(property));
    return this;
  }

  @Override
  public JsValue put(String key, double number) {
    define(js, key, BrowserValues.fromNumber(number));
    return this;
  }

  @Override
  public JsValue put(String key, @Nullable String text) {
    define(js, key, BrowserValues.fromText(text));
    return this;
  }

  // The tag, unlike instanceof, also recognises a Uint8Array from another frame.
  @JSBody(
      params = "value",
      script =
          """
          if (value == null) return 0;
          if (typeof value === 'number') return 2;
          if (typeof value === 'string') return 4;
          if (typeof value === 'boolean') return 1;
          if (typeof value === 'bigint') return 3;
          if (typeof value !== 'object') return 9;
          if (Array.isArray(value)) return 7;
          var tag = value[Symbol.toStringTag];
          if (tag === undefined) return 8;
          return tag === 'Uint8Array' ? 5 : tag === 'Blob' || tag === 'File' ? 6 : 8;
          """)
  private static native int kindOf(JSObject value);

  @JSBody(params = "value", script = "return value;")
  private static native boolean toBoolean(JSObject value);

  @JSBody(params = "value", script = "return value;")
  private static native double toNumber(JSObject value);

  @JSBody(params = "value", script = "return BigInt.asIntN(64, value);")
  private static native long toLong(JSObject value);

  @JSBody(params = "value", script = "return value;")
  private static native String toText(JSObject value);

  @JSByRef
  @JSBody(
      params = "value",
      script = "return new Int8Array(value.buffer, value.byteOffset, value.length);")
  private static native byte[] toBytes(JSObject value);

  @JSBody(params = "list", script = "return list.length;")
  private static native int length(JSObject list);

  @JSBody(
      params = {"list", "index"},
      script = "return list[index];")
  private static native JSObject element(JSObject list, int index);

  @JSBody(params = "object", script = "return Object.keys(object);")
  private static native String[] ownKeys(JSObject object);

  @JSBody(
      params = {"object", "key"},
      script = "return Object.hasOwn(object, key) ? object[key] : undefined;")
  private static native JSObject ownProperty(JSObject object, String key);

  @JSBody(
      params = {"list", "element"},
      script = "list.push(element);")
  private static native void push(JSObject list, JSObject element);

  @JSBody(
      params = {"object", "key", "value"},
      script =
          """
          if (key !== '__proto__') object[key] = value;
          else Object.defineProperty(
              object, key, {value: value, enumerable: true, writable: true, configurable: true});
          """)
  private static native void define(JSObject object, String key, JSObject value);
}
