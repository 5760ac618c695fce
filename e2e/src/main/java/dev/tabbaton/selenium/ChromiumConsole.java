package dev.tabbaton.selenium;

import static java.util.stream.Collectors.joining;

import java.util.Optional;

/** Turns DevTools events into the lines that a tab's console shows. */
final class ChromiumConsole {
  private ChromiumConsole() {}

  static Optional<String> line(Message event) {
    Message params = event.object("params");
    return switch (event.text("method")) {
      case "Runtime.consoleAPICalled" -> {
        String text =
            params.objects("args").stream().map(ChromiumConsole::describe).collect(joining(" "));
        yield Optional.of(params.text("type") + ": " + text);
      }
      case "Runtime.exceptionThrown" -> {
        Message details = params.object("exceptionDetails");
        yield Optional.of(
            "error: " + details.text("text") + " " + describe(details.object("exception")));
      }
      // The browser's own messages, and those of the tab's workers.
      case "Log.entryAdded" -> {
        Message entry = params.object("entry");
        yield Optional.of(
            entry.text("level") + ": " + entry.text("text") + " " + entry.text("url"));
      }
      default -> Optional.empty();
    };
  }

  static String describe(Message value) {
    return value.text(value.has("value") ? "value" : "description");
  }
}
