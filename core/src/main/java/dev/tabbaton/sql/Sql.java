package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its parameters: null, Boolean, a Number, String or byte[]. As in JavaScript, a
 * Double that is a whole number binds as an integer.
 *
 * @param parameters a List, which binds by position, or a Map, which binds by name
 */
public record Sql(String text, Object parameters) {
  public static Sql of(String text, @Nullable Object... parameters) {
    return new Sql(text, Arrays.asList(parameters));
  }

  Value parameters(Values values) {
    if (!(parameters instanceof List || parameters instanceof Map)) {
      throw new BatonException(
          Code.MISUSE, "The parameters must be a List or a Map.", Applied.NO, null);
    }
    try {
      return values.snapshot(values.of(parameters));
    } catch (PlatformException e) {
      String message = "A parameter cannot be bound. " + e.getMessage();
      throw new BatonException(Code.MISUSE, message, Applied.NO, null);
    }
  }
}
