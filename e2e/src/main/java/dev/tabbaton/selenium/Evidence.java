package dev.tabbaton.selenium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Saves what a tab can still tell after a test has failed. */
final class Evidence {
  /** Short, because the failure may be that the tab hangs. */
  private static final Duration LIMIT = Duration.ofSeconds(10);

  private static final String LOCKS =
      "(async () => JSON.stringify((await navigator.locks?.query()) ?? null, null, 2))()";

  private Evidence() {}

  static void save(SeleniumTab tab, Path folder) {
    try {
      Files.createDirectories(folder);
      List<String> log = new ArrayList<>(tab.console());
      try {
        String locks = Waits.get("its locks", tab.running().evaluate(LOCKS), LIMIT);
        Files.writeString(folder.resolve(tab + "-locks.json"), locks);
        String png = Waits.get("its screenshot", tab.running().screenshot(), LIMIT);
        Files.write(folder.resolve(tab + ".png"), Base64.getDecoder().decode(png));
      } catch (RuntimeException e) {
        log.add("Nothing more was saved: " + e.getMessage());
      }
      Files.write(folder.resolve(tab + "-console.txt"), log, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
