package dev.tabbaton.emulator;

import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plain object. Cloning is what a simulation does most, so its properties are two arrays. */
final class JavaObject extends JavaValue implements Values.ObjectValue {
  /** With more keys than this, they get an index. */
  private static final int FEW = 32;

  private String[] keys = new String[8];
  private Value[] properties = new Value[8];
  private int count;
  private @Nullable Map<String, Integer> index;

  JavaObject() {
    super(Kind.OBJECT, "");
  }

  /** A new object with each property passed through {@code copier}. */
  JavaObject copy(UnaryOperator<Value> copier) {
    JavaObject copy = new JavaObject();
    copy.keys = keys.clone();
    copy.properties = new Value[properties.length];
    copy.count = count;
    for (int i = 0; i < count; i++) {
      copy.properties[i] = copier.apply(properties[i]);
    }
    return copy;
  }

  List<Value> properties() {
    return Arrays.asList(properties).subList(0, count);
  }

  @Override
  public List<String> keys() {
    return new ArrayList<>(Arrays.asList(keys).subList(0, count));
  }

  @Override
  public Value get(String key) {
    int at = find(key);
    return at < 0 ? NULL : properties[at];
  }

  @Override
  public JavaObject put(String key, Value property) {
    int at = find(key);
    if (at < 0) {
      if (count == keys.length) {
        keys = Arrays.copyOf(keys, count * 3);
        properties = Arrays.copyOf(properties, count * 3);
      }
      at = count++;
      keys[at] = key;
    }
    properties[at] = property;
    return this;
  }

  @Override
  public JavaObject put(String key, double number) {
    return put(key, new JavaValue(Kind.NUMBER, number));
  }

  @Override
  public JavaObject put(String key, @Nullable String text) {
    return put(key, text == null ? NULL : new JavaValue(Kind.STRING, text));
  }

  private int find(String key) {
    if (count > FEW) {
      index = index == null ? new HashMap<>() : index;
      for (int i = index.size(); i < count; i++) {
        index.put(keys[i], i);
      }
      return index.getOrDefault(key, -1);
    }
    int hash = key.hashCode();
    for (int i = 0; i < count; i++) {
      if (keys[i].hashCode() == hash && keys[i].equals(key)) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public String toString() {
    return IntStream.range(0, count)
        .mapToObj(i -> keys[i] + "=" + properties[i])
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
