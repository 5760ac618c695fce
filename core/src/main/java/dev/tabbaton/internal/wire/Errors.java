package dev.tabbaton.internal.wire;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import org.jspecify.annotations.Nullable;

/**
 * Errors as plain data. Ours are [code, message, applied, SQLite's code, SQL], and a user's is
 * [null, message, what was thrown].
 */
public final class Errors {
  private static final int MAX_CAUSES = 8;

  private Errors() {}

  public static Value encode(Values values, @Nullable Throwable error) {
    if (error == null) {
      return values.nothing();
    } else if (error instanceof BatonException ours) {
      Applied applied = ours.applied();
      return values
          .list()
          .add(ours.code().name())
          .add(ours.getMessage())
          .add(applied == null ? null : applied.name())
          .add(ours.sqliteCode())
          .add(ours.sql());
    }
    return values
        .list()
        .add(values.nothing())
        .add(String.valueOf(error.getMessage()))
        .add(describe(values, error, MAX_CAUSES));
  }

  public static RuntimeException decode(Value error) {
    String message = error.at(1).asString();
    if (error.at(0).isNull()) {
      return new Thrown(error.at(2), message);
    }
    return new BatonException(
            Code.valueOf(error.at(0).asString()),
            message,
            error.at(2).isNull() ? null : Applied.valueOf(error.at(2).asString()),
            textOrNull(error.at(3)))
        .in(textOrNull(error.at(4)));
  }

  static @Nullable String textOrNull(Value value) {
    return value.isNull() ? null : value.asString();
  }

  /** A Java exception as {name, message, cause}, the shape that the facade gives an Error. */
  private static Value describe(Values values, Throwable error, int depth) {
    if (error instanceof Thrown thrown) {
      return thrown.value();
    }
    String name =
        error instanceof PlatformException dom ? dom.name() : error.getClass().getSimpleName();
    Values.ObjectValue plain = values.object().put("name", name).put("message", error.getMessage());
    Throwable cause = error.getCause();
    return cause == null || depth == 0
        ? plain
        : plain.put("cause", describe(values, cause, depth - 1));
  }
}
