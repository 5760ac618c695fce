package dev.tabbaton.emulator;

import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JavaScript value, held as the Java object that {@link Value#toJava} would give for it. */
class JavaValue implements Value {
  static final JavaValue NULL = new JavaValue(Kind.NULL, "null");

  private final Kind kind;
  private final Object content;

  JavaValue(Kind kind, Object content) {
    this.kind = kind;
    this.content = content;
  }

  /** An array. */
  static final class OfList extends JavaValue implements Values.ListValue {
    private final List<Value> elements;

    OfList(List<Value> elements) {
      super(Kind.LIST, elements);
      this.elements = elements;
    }

    @Override
    public int size() {
      return elements.size();
    }

    @Override
    public Value at(int index) {
      return index >= 0 && index < elements.size() ? elements.get(index) : NULL;
    }

    @Override
    public OfList add(Value element) {
      elements.add(element);
      return this;
    }

    @Override
    public OfList add(double number) {
      return add(new JavaValue(Kind.NUMBER, number));
    }

    @Override
    public OfList add(@Nullable String text) {
      return add(text == null ? NULL : new JavaValue(Kind.STRING, text));
    }
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean asBoolean() {
    return (Boolean) as(Kind.BOOLEAN);
  }

  @Override
  public double asNumber() {
    return (Double) as(Kind.NUMBER);
  }

  @Override
  public long asLong() {
    return (Long) as(Kind.BIGINT);
  }

  @Override
  public String asString() {
    return (String) as(Kind.STRING);
  }

  @Override
  public byte[] asBytes() {
    return (byte[]) as(Kind.BYTES);
  }

  @Override
  public Blob asBlob() {
    return (Blob) as(Kind.BLOB);
  }

  @Override
  public int size() {
    throw not(Kind.LIST);
  }

  @Override
  public Value at(int index) {
    throw not(Kind.LIST);
  }

  @Override
  public List<String> keys() {
    throw not(Kind.OBJECT);
  }

  @Override
  public Value get(String key) {
    throw not(Kind.OBJECT);
  }

  private Object as(Kind wanted) {
    if (kind != wanted) {
      throw not(wanted);
    }
    return content;
  }

  private IllegalStateException not(Kind wanted) {
    return new IllegalStateException("Expected a value of kind " + wanted + " but found " + this);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case STRING -> "\"" + content + "\"";
      case BYTES -> "<" + asBytes().length + " bytes>";
      case BLOB -> "<blob of " + asBlob().size() + " bytes>";
      case BIGINT -> content + "n";
      case NUMBER -> asNumber() == (long) asNumber() ? "" + (long) asNumber() : "" + content;
      default -> content.toString();
    };
  }
}
