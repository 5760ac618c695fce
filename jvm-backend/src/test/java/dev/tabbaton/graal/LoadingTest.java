package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoadingTest extends InBrowser {
  @Test
  void importsResolveAsUrlsAndEachUrlRunsOnce() {
    write(
        "a b/日本.js",
        "globalThis.runs = (globalThis.runs ?? 0) + 1; export const url = import.meta.url;");
    write("data.json", "[1]");
    Tab tab =
        browser.open(
            write(
                "app/page.js",
                """
        import { url } from '../a b/日本.js';
        import '/a%20b/日本.js';
        import data from '/data.json' with { type: 'json' };
        const again = await import(`${url}?v=2`);
        const blob = await import(URL.createObjectURL(new Blob(['export default 5'])));
        globalThis.seen = [url, again.url.slice(-4), runs, data, blob.default];"""));

    assertThat(tab.eval("seen"))
        .isEqualTo(
            List.of("https://app.test/a%20b/%E6%97%A5%E6%9C%AC.js", "?v=2", 2L, List.of(1L), 5L));
  }

  @Test
  void aReloadSeesAChangedImport() {
    write("value.js", "export default 1");
    Tab tab =
        browser.open(write("page.js", "import value from './value.js'; globalThis.value = value;"));
    write("value.js", "export default 2");

    tab.reload();

    assertThat(tab.eval("value")).isEqualTo(2L);
  }

  @Test
  void aHandlerPlaysTheServer() {
    List<String> seen = new ArrayList<>();
    browser.route(
        "/api/",
        request -> {
          seen.add(request.method() + " " + request.headers().get("x-key") + " " + request.text());
          return FetchHandler.Response.of(201, "application/json", "{\"id\": 7}")
              .after(Duration.ofSeconds(2));
        });
    Tab tab = blank();

    assertThat(
            tab.eval(
                "fetch('/api/notes', { method: 'post', headers: { 'X-Key': 'k' }, body: 'é' }).then(async (r) => [r.status, await r.json()])"))
        .isEqualTo(List.of(201L, Map.of("id", 7L)));
    assertThat(browser.elapsed()).isGreaterThan(Duration.ofSeconds(2));
    assertThatThrownBy(() -> tab.eval("fetch('/api/slow', { signal: AbortSignal.timeout(1000) })"))
        .hasMessageContaining("TimeoutError");
    assertThat(seen).containsExactly("POST k é", "GET null ");
  }

  @Test
  void aHandlersIoExceptionIsANetworkErrorAndItsAssertionFailsTheTest() {
    browser.route(
        "https://api.test/",
        request -> {
          assertThat(request.url()).endsWith("/down");
          throw new IOException("unplugged");
        });
    Tab tab = blank();

    assertThatThrownBy(() -> tab.eval("fetch('https://api.test/down')"))
        .hasMessageContainingAll("TypeError", "unplugged");
    assertThatThrownBy(() -> tab.eval("fetch('https://api.test/other').catch(() => {})"))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> tab.eval("import('https://api.test/other').catch(() => {})"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("/down");
  }

  @Test
  void aBodyCanBeReadAsAStream() {
    write("big.txt", "x".repeat(100_000));

    assertThat(
            blank()
                .eval(
                    "fetch('big.txt').then((r) => new Response(r.body).text()).then((text) => text.length)"))
        .isEqualTo(100_000L);
  }

  @Test
  void aFileIsNotServedAsAFolder() {
    assertThatThrownBy(() -> EmulatedBrowser.serving(folder.resolve("blank.js"), 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("blank.js is a file");
  }

  @Test
  void anAbsentFolderIsNamed() {
    assertThatThrownBy(() -> EmulatedBrowser.serving(folder.resolve("absent"), 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("absent");
  }
}
