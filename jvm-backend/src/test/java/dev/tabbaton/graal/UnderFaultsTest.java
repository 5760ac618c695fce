package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.testing.ScriptException;
import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A test's verbs make sense while seeded faults, or the page itself, move its tabs. */
class UnderFaultsTest extends InBrowser {
  private static final String PAGE =
      "<input><button onclick=\"console.log('clicked'); new BroadcastChannel('a').postMessage(1)\">Go</button>";

  @Simulate(
      seeds = 60,
      profiles = {Profile.CHROMIUM, Profile.FIREFOX, Profile.WEBKIT})
  void noFaultFailsAVerbAndNoClickIsRepeated(Origin origin) {
    EmulatedBrowser own = EmulatedBrowser.serving(folder, origin);
    origin.faults().inject(6, 10);
    List<Tab> tabs = List.of(own.open(write("index.html", PAGE)), own.open("index.html"));

    for (int i = 0; i < 3; i++) {
      for (Tab tab : tabs) {
        tab.type("input", "ab");
        tab.click("button");
        tab.start("console.debug(1)");
        own.waitForText(tab, "button", "Go");
      }
    }
    origin.faults().heal();

    assertThat(own.console())
        .filteredOn("log: clicked"::equals)
        .hasSizeBetween(6 - origin.faults().struck().size(), 6);
    assertThat(own.console()).noneMatch(line -> line.startsWith("error"));
    assertThat(own.tabs())
        .hasSize(
            2 + (int) origin.faults().struck().stream().filter(Fault.DUPLICATE::equals).count())
        .allSatisfy(tab -> assertThat(tab.text("button")).isEqualTo("Go"));
  }

  @Test
  void aPageGoesWhereItsLinksFormsAndScriptsSendIt() {
    write("index.html", "<a href=/notes/7>7</a><form action=/other/><input name=q></form>");
    write("other/index.html", "\ufeff<!doctype html>\r\n<title>Other</title>");
    Tab tab = browser.open("");

    tab.click("a");
    browser.waitFor(tab, "location.pathname === '/notes/7' && document.forms.length === 1");
    tab.type("input", "é\n");
    browser.waitFor(tab, "document.title === 'Other' && location.search === '?q=%C3%A9'");
    tab.eval("(globalThis.old = true, location.reload())");
    browser.waitFor(tab, "!globalThis.old && document.title === 'Other'");
  }

  @Test
  void aMissingPageOrElementIsNamed() {
    Tab tab = browser.open(write("index.html", "<script src=gone.js></script><p>Old</p>"));

    assertThatThrownBy(() -> browser.open("absent.html"))
        .isInstanceOf(ScriptException.class)
        .hasMessageContainingAll("absent.html", "404");
    assertThatThrownBy(() -> tab.click("#add"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("#add", "gone.js");
    assertThatThrownBy(() -> browser.waitForText(tab, "p", "New"))
        .hasMessageContaining("tab A should show \"New\" in p, but shows \"Old\"");
  }
}
