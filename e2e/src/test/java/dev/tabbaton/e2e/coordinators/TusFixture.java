package dev.tabbaton.e2e.coordinators;

import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.selenium.SeleniumTab;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

/** A tus server for each test, and tabs that upload to it in chunks of 10,000 bytes. */
abstract class TusFixture {
  static final String PAGE = "coordinators/upload.js";

  TusServer server;

  @BeforeEach
  void startServer(@TempDir Path directory) throws IOException {
    server = new TusServer(directory);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  SeleniumTab page(SeleniumBrowser browser, String path) {
    return browser.open(path);
  }

  SeleniumTab open(SeleniumBrowser browser) {
    return open(browser, "{}");
  }

  SeleniumTab open(SeleniumBrowser browser, String options) {
    SeleniumTab tab = page(browser, PAGE);
    tab.eval("start('" + server.endpoint + "', " + options + ")");
    return tab;
  }

  static void until(Browser browser, Tab tab, String states) {
    browser.waitFor(tab, "states() === '" + states + "'");
  }

  /** Picks a file from the disk, as a user does. */
  static void pick(SeleniumTab tab, Path file) {
    tab.driver().findElement(By.tagName("input")).sendKeys(file.toString());
  }
}
