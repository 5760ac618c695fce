package dev.tabbaton.graal;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files as editors save them. */
class EncodingsTest extends InBrowser {

  @Test
  void aPageIsReadByItsMarkOrItsHeader() {
    String type = "text/html; charset=ISO-8859-1";
    browser.route(
        "/marked",
        request -> FetchHandler.Response.of(200, type, "\ufeff<p>é€".getBytes(UTF_16LE)));
    browser.route(
        "/declared",
        request -> FetchHandler.Response.of(200, type, "<p>é€".getBytes("windows-1252")));

    assertThat(List.of("marked", "declared"))
        .map(path -> browser.open(path).text("p"))
        .containsOnly("é€");
  }

  @Test
  void aJsonModuleMayHaveAMark() {
    write("data.json", "\ufeff[1]");
    Tab tab = blank();

    assertThat(tab.eval("(await import('/data.json', { with: { type: 'json' } })).default"))
        .isEqualTo(List.of(1L));
  }
}
