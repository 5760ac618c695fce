package dev.tabbaton.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Value.Kind;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes one context's values. */
final class EmulatedValues implements Values {
  private final Context context;

  EmulatedValues(Context context) {
    this.context = context;
  }

  @Override
  public Value nothing() {
    return JavaValue.NULL;
  }

  @Override
  public Value bool(boolean flag) {
    return new JavaValue(Kind.BOOLEAN, flag);
  }

  @Override
  public Value number(double number) {
    return new JavaValue(Kind.NUMBER, number);
  }

  @Override
  public Value bigint(long integer) {
    return new JavaValue(Kind.BIGINT, integer);
  }

  @Override
  public Value string(String text) {
    return new JavaValue(Kind.STRING, text);
  }

  @Override
  public Value bytes(byte[] bytes) {
    return new JavaValue(Kind.BYTES, bytes);
  }

  @Override
  public Value blob(Blob blob) {
    return new JavaValue(Kind.BLOB, blob);
  }

  @Override
  public ListValue list() {
    return new JavaValue.OfList(new ArrayList<>());
  }

  @Override
  public ObjectValue object() {
    return new JavaObject();
  }

  @Override
  public Blob join(List<Value> parts) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    List<EmulatedBlob> sources = new ArrayList<>();
    for (Value part : parts) {
      if (part.kind() == Kind.BLOB) {
        EmulatedBlob source = (EmulatedBlob) part.asBlob();
        sources.add(source);
        joined.writeBytes(source.copy());
      } else {
        joined.writeBytes(part.asBytes());
      }
    }
    return new EmulatedBlob(
        context, joined.toByteArray(), () -> sources.stream().allMatch(EmulatedBlob::isReadable));
  }

  @Override
  public Promise<Blob> gather(Supplier<Promise<byte[]>> next) {
    List<Value> parts = new ArrayList<>();
    return Promise.loop(() -> next.get().map(chunk -> chunk.length > 0 && parts.add(bytes(chunk))))
        .map(ended -> join(parts));
  }

  @Override
  public Value snapshot(Value value) {
    return switch (value.kind()) {
      case BYTES -> bytes(value.asBytes().clone());
      case BLOB -> value.asBlob() instanceof EmulatedBlob blob ? blob(blob.in(context)) : value;
      case LIST -> {
        List<Value> copy = new ArrayList<>(value.size());
        for (int i = 0; i < value.size(); i++) {
          copy.add(snapshot(value.at(i)));
        }
        yield new JavaValue.OfList(copy);
      }
      case OBJECT -> ((JavaObject) value).copy(this::snapshot);
      case OTHER ->
          throw new PlatformException(
              PlatformException.DATA_CLONE, value + " could not be cloned.");
      default -> value;
    };
  }

  @Override
  public String decode(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, length, UTF_8);
  }

  @Override
  public byte[] encode(String text) {
    return text.getBytes(UTF_8);
  }
}
