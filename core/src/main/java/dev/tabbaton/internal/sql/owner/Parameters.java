package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a call's parameters, and names the one that is missing or of the wrong type. */
final class Parameters {
  private static final List<String> OPTIONS = List.of("first", "signal", "timeout");
  private static final List<String> PREFIXES = List.of(":", "@", "$");

  private Parameters() {}

  static void bind(SqlStatement statement, Statement text, Value given) {
    List<@Nullable String> names = text.parameters();
    if (given.kind() == Value.Kind.OBJECT) {
      if (names.isEmpty() && areOptions(given)) {
        throw misuse(
            "These look like options. They go after the parameters, so pass [] first", text);
      }
      for (int i = 0; i < names.size(); i++) {
        bindNamed(statement, text, i, given);
      }
      return;
    }
    int count = given.isNull() ? 0 : given.size();
    if (count != names.size()) {
      String were = count == 1 ? "1 was" : count + " were";
      throw misuse(
          "The statement takes "
              + names.size()
              + (names.size() == 1 ? " parameter, but " : " parameters, but ")
              + were
              + " given",
          text);
    }
    for (int i = 0; i < count; i++) {
      bind(statement, text, i, given.at(i));
    }
  }

  private static boolean areOptions(Value given) {
    for (String key : given.keys()) {
      if (!OPTIONS.contains(key)) {
        return false;
      }
    }
    return !given.keys().isEmpty();
  }

  private static void bindNamed(SqlStatement statement, Statement text, int index, Value given) {
    String name = text.parameters().get(index);
    if (name == null) {
      throw misuse("Parameter " + (index + 1) + " has no name, so pass an array", text);
    }
    Value value = given.get(name);
    bind(statement, text, index, value.isNull() ? given.get(keyOf(name, given, text)) : value);
  }

  /** The name itself, or else the name with a prefix. */
  private static String keyOf(String name, Value given, Statement text) {
    List<String> keys = given.keys();
    if (keys.contains(name)) {
      return name;
    }
    String found = null;
    for (String prefix : PREFIXES) {
      if (keys.contains(prefix + name)) {
        if (found != null) {
          throw misuse("The keys " + found + " and " + prefix + name + " name one parameter", text);
        }
        found = prefix + name;
      }
    }
    if (found == null) {
      throw misuse("No value was given for the parameter \"" + name + "\"", text);
    }
    return found;
  }

  private static void bind(SqlStatement statement, Statement text, int index, Value value) {
    int at = index + 1;
    switch (value.kind()) {
      case NULL -> statement.bindNull(at);
      case BOOLEAN -> statement.bindLong(at, value.asBoolean() ? 1 : 0);
      case BIGINT -> statement.bindLong(at, value.asLong());
      case STRING -> statement.bindText(at, value.asString());
      case BYTES -> statement.bindBlob(at, value.asBytes());
      case NUMBER -> {
        double number = value.asNumber();
        if (Double.isNaN(number)) {
          throw refuse(text, index, "NaN"); // SQLite would store NULL.
        } else if (number == Math.floor(number) && Math.abs(number) <= Packed.MAX_SAFE) {
          statement.bindLong(at, (long) number);
        } else {
          statement.bindDouble(at, number);
        }
      }
      case LIST -> throw refuse(text, index, "a list");
      default -> {
        // The facade sends {refused: "a Date"} in place of a value that it cannot send.
        Value type = value.kind() == Value.Kind.OBJECT ? value.get("refused") : value;
        throw refuse(text, index, type.kind() == Value.Kind.STRING ? type.asString() : "an object");
      }
    }
  }

  private static BatonException refuse(Statement text, int index, String type) {
    String name = text.parameters().get(index);
    return misuse(
        "Parameter "
            + (name == null ? "" + (index + 1) : "\"" + name + "\"")
            + " is "
            + type
            + ". Bind null, a number, a 64-bit bigint, a string, a boolean or a Uint8Array",
        text);
  }

  private static BatonException misuse(String problem, Statement text) {
    return new BatonException(Code.MISUSE, problem + ". In: " + text.excerpt());
  }
}
