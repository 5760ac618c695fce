package dev.tabbaton.selenium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.tabbaton.e2e.Project;
import dev.tabbaton.e2e.Scenario;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.openqa.selenium.io.FileHandler;

class EvidenceTest {
  @Scenario
  void eachTabsConsoleScreenshotAndLocksAreSaved(SeleniumBrowser browser, @TempDir Path folder)
      throws Exception {
    SeleniumTab hidden = browser.open("kit/page.js");
    SeleniumTab crashed = hidden.duplicate();
    hidden.eval("hold('index'), void setTimeout(() => { throw new Error('uncaught') })");
    crashed.eval("console.log('last', 'words')");
    browser.waitUntil(
        "both have logged", () -> !hidden.console().isEmpty() && !crashed.console().isEmpty());
    browser.open("kit/page.js");
    hidden.hide();
    crashed.crash();

    browser.saveEvidence(folder);

    assertThat(folder.resolve("tab-1-console.txt")).content().contains("error: ", "uncaught");
    assertThat(folder.resolve("tab-1-locks.json")).content().contains("\"index\"");
    assertThat(folder.resolve("tab-3.png")).exists();
    assertThat(ImageIO.read(folder.resolve("tab-1.png").toFile()).getWidth()).isGreaterThan(600);
    assertThat(folder.resolve("tab-2-console.txt"))
        .content()
        .contains("log: last words", "crashed");
  }

  @Test
  void theExtensionSavesTheTabsOfAFailedTest() {
    Path saved = Path.of("target/tab-failures/Failing");
    FileHandler.delete(saved.toFile());

    EngineTestKit.engine("junit-jupiter")
        .selectors(selectClass(Failing.class))
        .execute()
        .testEvents()
        .assertStatistics(tests -> tests.failed(1).succeeded(0));

    assertThat(saved).isDirectoryRecursivelyContaining("glob:**/tab-1.png");
    assertThat(saved.resolve("fails/fails-SeleniumBrowser-/tab-1-console.txt"))
        .content()
        .contains("Content Security Policy");
    FileHandler.delete(saved.toFile());
  }

  /** Run only by the test above. */
  static class Failing {
    @RegisterExtension
    static final BrowserExtension BROWSER =
        new BrowserExtension(
            () ->
                SeleniumBrowser.chromium(
                    Site.of(Project.FIXTURES)
                        .header("Content-Security-Policy", "default-src 'self'")));

    @Test
    void fails(SeleniumBrowser browser) {
      SeleniumTab tab = browser.open("kit/page.js");
      tab.eval("fetch('data:,').catch(() => {})");
      browser.waitUntil("the violation is logged", () -> !tab.console().isEmpty());
      tab.eval("new Function('')()");
    }
  }
}
