package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pseudo-classes, in what a page and a test ask for. */
class SelectorsTest extends InBrowser {

  @Test
  void onlyAStyleSheetMayHaveOneThatIsNotCss() {
    Tab tab = page("<style>p:-moz-focusring { color: red }</style><p id=note>a</p>");

    assertThatThrownBy(() -> tab.click("p:has-text('a')"))
        .hasMessageContainingAll("SyntaxError", ":has-text");
    assertThat(tab.text("p:hover")).isNull();
    assertThat(tab.eval("getComputedStyle(note).display")).isEqualTo("block");
  }

  @Test
  void aSelectorInsideOneIsMatchedWhole() {
    Tab tab = page("<ul><li id=a><b><i id=c></i></b></li><li id=b></li></ul>");

    assertThat(
            tab.eval(
                "['li:has(b u)', 'li:has(> b i, u)', 'ul:has(li + li) :is(b > i)', 'li:not(li + li)'].map((each) => [...document.querySelectorAll(each)].map(({ id }) => id).join())"))
        .isEqualTo(List.of("", "a", "c", "a"));
  }

  @Test
  void theyFollowTheStateOfFields() {
    Tab tab =
        page(
            "<input id=a required><select id=s><option id=x>x<option id=y>y</select><fieldset id=f disabled><input id=b></fieldset>");
    String found =
        "['input:invalid', 'option:checked', 'input:enabled'].map((each) => [...document.querySelectorAll(each)].map(({ id }) => id).join())";
    assertThat(tab.eval(found)).isEqualTo(List.of("a", "x", "a"));

    tab.eval("(a.value = 'filled', s.value = 'y')");

    assertThat(tab.eval(found)).isEqualTo(List.of("", "y", "a"));
  }
}
