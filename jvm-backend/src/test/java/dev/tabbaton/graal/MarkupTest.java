package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** HTML as people and minifiers write it. */
class MarkupTest extends InBrowser {

  @Test
  void aLessThanSignHidesTheEndOfNoScriptOrComment() {
    Tab tab = page("<body><!-- <b--><script>n=0;for(i=0;i<3;i++)n++</script><p>1<2 --> <3</p>");

    assertThat(tab.eval("n")).isEqualTo(3L);
    assertThat(tab.text("p")).isEqualTo("1<2 --> <3");
  }

  @Test
  void aTitleAndATextareaHoldOnlyText() {
    Tab tab = page("<head><title>a<b>c</title></head><textarea>\n<b>&amp;</b></textarea>");

    assertThat(tab.eval("document.title")).isEqualTo("a<b>c");
    assertThat(tab.text("textarea")).isEqualTo("<b>&</b>");
  }

  @Test
  void anAttributeNeedsNeitherQuotesNorALatinName() {
    Tab tab = page("");
    tab.eval("document.body.innerHTML = `<a id=link href=/a?b=1/ data-имя='\"&lt;' #slot>`");

    assertThat(tab.eval("['href', 'data-имя', '#slot'].map((name) => link.getAttribute(name))"))
        .isEqualTo(List.of("/a?b=1/", "\"<", ""));
  }
}
