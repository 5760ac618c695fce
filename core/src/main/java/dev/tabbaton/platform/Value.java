package dev.tabbaton.platform;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JavaScript value, read in place. Users' values pass through the core in this form untouched.
 * Each {@code as} method may be called only on its own kind.
 */
public interface Value {
  /** {@code NULL} is also {@code undefined}. {@code OBJECT} is any other object but a function. */
  enum Kind {
    NULL,
    BOOLEAN,
    NUMBER,
    BIGINT,
    STRING,
    BYTES,
    BLOB,
    LIST,
    OBJECT,
    OTHER
  }

  Kind kind();

  boolean asBoolean();

  double asNumber();

  /** The low 64 bits of a {@code BIGINT}. */
  long asLong();

  String asString();

  /** A view of a {@code Uint8Array}, not a copy. */
  byte[] asBytes();

  Blob asBlob();

  /** The length of a list. */
  int size();

  /** A list's element, of kind {@code NULL} past its end. */
  Value at(int index);

  /** An object's own keys. */
  List<String> keys();

  /** An object's property, of kind {@code NULL} if it has none. */
  Value get(String key);

  default boolean isNull() {
    return kind() == Kind.NULL;
  }

  default int asInt() {
    return (int) asNumber();
  }

  /**
   * A deep copy as null, Boolean, Double, Long (a bigint), String, byte[], Blob, List or Map. A
   * value of kind {@code OTHER} stays as it is.
   */
  default @Nullable Object toJava() {
    return switch (kind()) {
      case NULL -> null;
      case BOOLEAN -> asBoolean();
      case NUMBER -> asNumber();
      case BIGINT -> asLong();
      case STRING -> asString();
      case BYTES -> asBytes().clone();
      case BLOB -> asBlob();
      case LIST -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = 0; i < size(); i++) {
          list.add(at(i).toJava());
        }
        yield list;
      }
      case OBJECT -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (String key : keys()) {
          map.put(key, get(key).toJava());
        }
        yield map;
      }
      case OTHER -> this;
    };
  }
}
