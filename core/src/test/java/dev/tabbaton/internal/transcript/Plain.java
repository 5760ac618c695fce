package dev.tabbaton.internal.transcript;

import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;

/** A value that is a Java object, with only the kinds that the machines' own messages use. */
record Plain(Object held) implements Values.ListValue {
  static final Values VALUES =
      Partial.of(
          Values.class,
          (method, arguments) ->
              switch (method) {
                case "nothing" -> new Plain(null);
                case "list" -> new Plain(new ArrayList<>());
                case "bool", "number", "string" -> new Plain(arguments[0]);
                default -> null;
              });

  @Override
  public Kind kind() {
    return held == null
        ? Kind.NULL
        : held instanceof List
            ? Kind.LIST
            : held instanceof String
                ? Kind.STRING
                : held instanceof Double ? Kind.NUMBER : Kind.BOOLEAN;
  }

  @SuppressWarnings("unchecked")
  private List<Value> list() {
    return (List<Value>) held;
  }

  @Override
  public Values.ListValue add(Value element) {
    list().add(element);
    return this;
  }

  @Override
  public Values.ListValue add(double number) {
    return add(new Plain(number));
  }

  @Override
  public Values.ListValue add(String text) {
    return add(new Plain(text));
  }

  @Override
  public boolean asBoolean() {
    return (Boolean) held;
  }

  @Override
  public double asNumber() {
    return (Double) held;
  }

  @Override
  public String asString() {
    return (String) held;
  }

  @Override
  public int size() {
    return list().size();
  }

  @Override
  public Value at(int index) {
    return list().get(index);
  }

  @Override
  public long asLong() {
    throw new UnsupportedOperationException();
  }

  @Override
  public byte[] asBytes() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Blob asBlob() {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<String> keys() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Value get(String key) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String toString() {
    return String.valueOf(held);
  }
}
