package dev.tabbaton.internal.wire;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.Value;
import org.jspecify.annotations.Nullable;

/** Reads a message's fields in order. */
final class Fields {
  private final Value list;
  private final int size;
  private int at;

  Fields(Value list, int start) {
    this.list = list;
    this.size = list.size();
    this.at = start;
  }

  /** A constant travels as its position, so changing their order changes the wire's version. */
  @SuppressWarnings("EnumOrdinal")
  static int numberOf(Enum<?> constant) {
    return constant.ordinal();
  }

  <T> T oneOf(T[] constants) {
    return constants[integer()];
  }

  boolean hasMore() {
    return at < size;
  }

  Value value() {
    return list.at(at++);
  }

  double number() {
    return value().asNumber();
  }

  int integer() {
    return value().asInt();
  }

  boolean flag() {
    return value().asBoolean();
  }

  String text() {
    return value().asString();
  }

  @Nullable String textOrNull() {
    return Errors.textOrNull(value());
  }

  RuntimeException error() {
    return Errors.decode(value());
  }

  BatonException ownError() {
    return (BatonException) error();
  }

  @Nullable BatonException ownErrorOrNull() {
    Value error = value();
    return error.isNull() ? null : (BatonException) Errors.decode(error);
  }
}
