package dev.tabbaton.graal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new emulated browser for each test, on a folder that the test fills. */
abstract class InBrowser {
  @TempDir Path temporary;
  Path folder;
  EmulatedBrowser browser;

  @BeforeEach
  void start() throws IOException {
    folder = Files.createDirectory(temporary.resolve("site"));
    browser = EmulatedBrowser.serving(folder, 1);
    write("blank.js", "");
  }

  @AfterEach
  void stop() {
    browser.close();
  }

  String write(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
      return name;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ScriptTab page(String html) {
    return browser.open(write("index.html", "<!doctype html>" + html));
  }

  ScriptTab blank() {
    return browser.open("blank.js");
  }
}
