package dev.tabbaton.selenium;

import java.util.List;
import java.util.Map;

/** Turns a BiDi log entry into the line that a tab's console shows. */
final class FirefoxConsole {
  private static final Map<String, String> COLLECTIONS =
      Map.of("object", "Object", "array", "Array", "map", "Map", "set", "Set");

  private FirefoxConsole() {}

  /**
   * Only the entry's text has an error's message, and only its arguments have an object's contents.
   * So the contents take the place of the text's {@code Object(2)}.
   */
  static String line(Message entry) {
    StringBuilder text = new StringBuilder(entry.text("text"));
    int from = 0;
    for (Message argument : entry.objects("args")) {
      String kind = COLLECTIONS.get(argument.text("type"));
      String brief = argument.text("value");
      String full = brief;
      if (kind != null && argument.get("value") instanceof List<?> parts) {
        brief = kind + "(" + parts.size() + ")";
        full = LoggedValue.show(argument);
      } else if (!argument.text("type").equals("string")) {
        continue;
      }
      int at = text.indexOf(brief, from);
      if (at >= 0) {
        text.replace(at, at + brief.length(), full);
        from = at + full.length();
      }
    }
    return entry.text(entry.has("method") ? "method" : "level") + ": " + text;
  }
}
