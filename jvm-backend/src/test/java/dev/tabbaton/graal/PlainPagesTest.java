package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What pages that no bundler has built rely on. */
class PlainPagesTest extends InBrowser {

  @Test
  void theBodysHandlersAndScriptAddressesRunAndAFieldTakesTheFocus() {
    Tab tab =
        page(
            "<body onload='heard = [event.type, document.activeElement.id]'><input id=first autofocus><a href='javascript:void heard.push(\"é 1\")'>a</a>");

    tab.click("a");

    browser.waitFor(tab, "heard.length === 3");
    assertThat(tab.eval("heard")).isEqualTo(List.of("load", "first", "é 1"));
  }

  @Test
  void aHandlerInAnAttributeSeesItsElementAndFormAndItsMistakeIsOnlyLogged() {
    Tab tab =
        page(
            "<script>heard = []</script><form onsubmit='heard.push(note.value); return false // Stay.'><input id=field name=note onkeyup='(' onkeypress='heard.push(name)'></form>");

    tab.type("input", "a\n");

    assertThat(tab.eval("heard")).isEqualTo(List.of("note", "note", "a"));
    assertThat(tab.console()).singleElement().asString().contains("SyntaxError");
  }

  @Test
  void writingToTheDocumentIsRefusedByName() {
    Tab tab = page("<script>document.write('<p>')</script>");

    assertThat(tab.console()).singleElement().asString().contains("document.write is not emulated");
  }
}
