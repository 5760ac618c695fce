package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A user's clicks and keys do what they do in Chromium, or say that they cannot. */
class InputTest extends InBrowser {

  @Test
  void aDisabledControlHearsNoClick() {
    Tab tab =
        page(
            "<body onclick='heard.push(event.target.id)'><script>heard = []</script><fieldset disabled><legend><button id=a></button></legend><button id=b></button></fieldset><button disabled><i id=c></i></button>");

    List.of("#a", "#b", "#c").forEach(tab::click);

    assertThat(tab.eval("heard")).isEqualTo(List.of("a"));
  }

  @Test
  void tabMovesOnAndANumberTakesNoLetters() {
    Tab tab =
        page("<input id=a><input disabled><input tabindex=-1><input id=b type=number value=7>");

    tab.type("#a", "a\t1x2");

    assertThat(tab.eval("[a.value, b.value]")).isEqualTo(List.of("a", "12"));
  }

  @Test
  void aKeypressHasItsCharactersCode() {
    Tab tab =
        page(
            "<input><script>heard = []; addEventListener('keypress', (e) => heard.push(e.which, e.charCode))</script>");

    tab.type("input", "a");

    assertThat(tab.eval("heard")).isEqualTo(List.of(97L, 97L));
  }

  @Test
  void theBrowsersOwnControlsAreRefused() {
    Tab tab = page("<input type=date><select><option>a</select>");

    assertThatThrownBy(() -> tab.type("input", "2030-01-02"))
        .hasMessageContaining("type date is not emulated");
    assertThatThrownBy(() -> tab.click("option"))
        .hasMessageContaining("option of a select is not emulated");
  }
}
