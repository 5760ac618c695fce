package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.testing.ScriptException;
import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SandboxTest extends InBrowser {
  @Test
  void aScriptSeesNoneOfTheEnginesWaysToTheHost() {
    assertThat(
            blank()
                .eval(
                    """
        ['Java', 'Packages', 'java', 'Polyglot', 'Graal', 'load', 'loadWithNewGlobal', 'print', 'quit', 'read',
          'require', 'process', 'module'].filter((name) => name in globalThis)"""))
        .isEqualTo(List.of());
  }

  @Test
  void noAddressLeadsOutOfTheServedFolder() throws IOException {
    Path outside = Files.writeString(temporary.resolve("outside.js"), "export default 1");
    Files.createSymbolicLink(folder.resolve("link.js"), outside);
    Tab tab = blank();

    for (String url :
        List.of(
            "../outside.js",
            "/%2e%2e/outside.js",
            "/..%2foutside.js",
            "/link.js",
            "/%00",
            outside.toString(),
            outside.toUri().toString())) {
      assertThat(tab.eval("fetch('" + url + "').then((r) => r.ok, () => false)"))
          .as(url)
          .isEqualTo(false);
      assertThatThrownBy(() -> tab.eval("import('" + url + "')"))
          .as(url)
          .isInstanceOf(ScriptException.class);
    }
    assertThat(tab.eval("fetch('/sub/../blank.js').then((r) => r.ok)")).isEqualTo(true);
  }

  @Test
  void whatIsNotEmulatedSaysSo() {
    Tab tab = blank();

    for (String use :
        List.of(
            "new WebSocket('/')",
            "caches.open('a')",
            "new WebAssembly.Tag({ parameters: [] })",
            // A module with one tag, and one with a struct type.
            "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 13, 3, 1, 0, 0]))",
            "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 3, 1, 95, 0]))",
            // One that imports a tag, and one with a try and no tag.
            "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 6, 1, 0, 0, 4, 0, 0]))",
            "WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 7, 1, 5, 0, 6, 64, 11, 11]))",
            "new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })",
            "window.open('/')",
            "navigator.serviceWorker.register('a.js')",
            "crypto.subtle.sign()",
            "history.back()",
            "fetch('https://elsewhere.test/')")) {
      assertThatThrownBy(() -> tab.eval(use))
          .as(use)
          .isInstanceOf(ScriptException.class)
          .hasMessageContaining("not emulated");
    }
    assertThatThrownBy(() -> browser.open("https://elsewhere.test/"))
        .hasMessageContaining("not emulated");
    assertThatThrownBy(() -> tab.eval("import('a-package')"))
        .hasMessageContaining("no import map has it");
  }

  @Test
  void anEndlessLoopFailsTheTestAndSaysWhereItWas() {
    write(
        "spin.js",
        "function spin() {\n  for (;;) try { while (true); } catch {} finally { continue; }\n}\nspin();");
    Tab other = blank();
    other.eval("1");
    browser.limitTasksTo(Duration.ofSeconds(1));

    assertThatThrownBy(() -> browser.open("spin.js"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("tab B", "may loop for ever", "at spin", "spin.js:2");
    assertThat(other.eval("1 + 1")).isEqualTo(2L);
  }

  @Test
  void anEndlessLoopIsLocatedEveryTime() {
    write("count.js", "globalThis.count = function count() {\n  for (let i = 0; ; ) i++;\n};");
    for (int run = 0; run < 5; run++) {
      Tab tab = browser.limitTasksTo(Duration.ofMinutes(1)).open("count.js");
      browser.limitTasksTo(Duration.ofMillis(500));

      assertThatThrownBy(() -> tab.eval("count()"))
          .hasMessageEndingWith("at count (https://app.test/count.js:2)");
    }
  }

  @Test
  void theConsoleShowsWhatIsInsideCollectionsAndTheBrowsersObjects() {
    Tab tab = blank();

    tab.eval("console.log(new Map([[1, { a: 2 }]]), new Set(['x']), new URL('https://a.test/'))");
    tab.eval("navigator.locks.request('l', (lock) => console.log(lock))");

    assertThat(tab.console())
        .containsExactly(
            "log: Map {1: {a: 2}} Set {\"x\"} https://a.test/",
            "log: Lock {name: \"l\", mode: \"exclusive\"}");
    assertThat(tab.eval("JSON.parse(JSON.stringify(location)).origin"))
        .isEqualTo("https://app.test");
  }

  @Test
  void anEndlessChainOfPromiseJobsInAWorkerFailsToo() {
    write("jobs.js", "(async () => { for (;;) await null })()");
    Tab tab = blank();
    tab.eval("void new Worker('jobs.js')");
    browser.limitTasksTo(Duration.ofSeconds(1));

    assertThatThrownBy(() -> browser.advance(Duration.ofSeconds(1)))
        .hasMessageContainingAll("tab A worker 1", "may loop for ever");
  }

  @Test
  void aWorkerThatHangsOnPurposeKeepsItsLockUntilTwoSecondsAfterItIsTerminated() {
    write(
        "hang.js",
        """
        navigator.locks.request('a', async () => {
          (await navigator.storage.getDirectory()).getFileHandle('asked', { create: true });
          postMessage(0);
          emulatedBrowser.hang();
          for (;;);
        })""");
    Tab tab = blank();
    tab.eval(
        "new Promise((held) => { (globalThis.worker = new Worker('hang.js')).onmessage = held })");
    browser.advance(Duration.ofSeconds(10));

    tab.eval("(worker.terminate(), navigator.locks.request('a', () => {}))");

    assertThat(browser.elapsed()).isBetween(Duration.ofSeconds(12), Duration.ofSeconds(13));
    assertThat(browser.world().disk().list("")).containsExactly("asked");
  }

  @Test
  void aPromiseThatNeverSettlesFailsWithTheConsole() {
    Tab tab = blank();

    assertThatThrownBy(
            () ->
                tab.eval(
                    "new Promise(() => { console.warn('stuck at %d', 3); setInterval(() => {}, 100) })"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("Timed out", "warn: stuck at 3");
  }

  @Test
  void errorsCarryTheirJavaScriptStack() {
    write(
        "lib/deep.js",
        "export function inner(make) {\n  throw make();\n}\nexport const clone = () => structuredClone(Symbol());");
    ScriptTab tab =
        browser.open(
            write(
                "page.js",
                "import * as deep from './lib/deep.js';\nglobalThis.deep = deep;\nglobalThis.outer = () => deep.inner(() => new TypeError('no'));"));

    assertThatThrownBy(() -> tab.eval("outer()"))
        .hasMessageContainingAll(
            "TypeError: no", "inner (https://app.test/lib/deep.js:2", "page.js:3");
    assertThatThrownBy(() -> tab.eval("deep.clone()"))
        .hasMessageContainingAll("DataCloneError", "deep.js:4");
    assertThatThrownBy(() -> tab.eval("(function down() { down() })()"))
        .hasMessageContaining("RangeError");

    tab.eval(
        "(setTimeout(outer), void Promise.resolve().then(outer), new Promise((r) => setTimeout(r, 50)))");
    assertThat(tab.console())
        .hasSize(2)
        .allMatch(line -> line.startsWith("error: Uncaught") && line.contains("deep.js:2"));
  }

  @Test
  void aContextKilledInsideACallRunsNoCatchOrFinally() {
    ScriptTab tab = blank();
    browser.world().at(Point.POST).run(tab::crash);

    assertThatThrownBy(
            () ->
                tab.eval(
                    """
        (() => {
          localStorage.before = 1;
          try { new BroadcastChannel('a').postMessage(1) } catch { localStorage.caught = 1 } finally { localStorage.last = 1 }
        })()"""))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("has crashed");
    assertThat(blank().eval("Object.keys(localStorage)")).isEqualTo(List.of("before"));
  }
}
