package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes {@link Value}s. */
public interface Values {
  /** A list that can still grow. */
  interface ListValue extends Value {
    ListValue add(Value element);

    ListValue add(double number);

    ListValue add(@Nullable String text);
  }

  /** An object that can still gain properties. */
  interface ObjectValue extends Value {
    ObjectValue put(String key, Value property);

    ObjectValue put(String key, double number);

    ObjectValue put(String key, @Nullable String text);
  }

  /** JavaScript's {@code null}. */
  Value nothing();

  Value bool(boolean flag);

  Value number(double number);

  Value bigint(long integer);

  Value string(String text);

  /** A {@code Uint8Array} over the same memory, not a copy. */
  Value bytes(byte[] bytes);

  Value blob(Blob blob);

  ListValue list();

  ObjectValue object();

  /** An immutable blob of these parts, each of kind {@code BYTES} or {@code BLOB}. */
  Blob join(List<Value> parts);

  /**
   * A blob of the chunks that {@code next} gives, up to the first empty one. The browser keeps a
   * large one on disk, outside the site's quota. In Firefox, one that a worker made reads as empty
   * once that worker has gone.
   */
  Promise<Blob> gather(Supplier<Promise<byte[]>> next);

  /**
   * The value as it is now, as a message would carry it.
   *
   * @throws PlatformException {@code DataCloneError}, if it cannot be cloned
   */
  Value snapshot(Value value);

  /** UTF-8. A byte-order mark is kept, and a malformed sequence becomes U+FFFD. */
  String decode(byte[] bytes, int offset, int length);

  /** UTF-8. */
  byte[] encode(String text);

  /**
   * The reverse of {@link Value#toJava}. A Long becomes a bigint, any other Number a number.
   *
   * @throws PlatformException {@code DataCloneError}, for any other type
   */
  default Value of(@Nullable Object plain) {
    if (plain == null) {
      return nothing();
    } else if (plain instanceof Value value) {
      return value;
    } else if (plain instanceof String text) {
      return string(text);
    } else if (plain instanceof Long integer) {
      return bigint(integer);
    } else if (plain instanceof Number number) {
      return number(number.doubleValue());
    } else if (plain instanceof Boolean flag) {
      return bool(flag);
    } else if (plain instanceof byte[] bytes) {
      return bytes(bytes.clone());
    } else if (plain instanceof Blob blob) {
      return blob(blob);
    } else if (plain instanceof List<?> elements) {
      ListValue list = list();
      for (Object element : elements) {
        list.add(of(element));
      }
      return list;
    } else if (plain instanceof Map<?, ?> properties) {
      ObjectValue object = object();
      for (Map.Entry<?, ?> property : properties.entrySet()) {
        object.put(String.valueOf(property.getKey()), of(property.getValue()));
      }
      return object;
    }
    throw new PlatformException(
        PlatformException.DATA_CLONE, "A " + plain.getClass().getName() + " cannot be cloned.");
  }
}
