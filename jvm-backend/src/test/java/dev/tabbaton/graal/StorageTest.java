package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.testing.Tab;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StorageTest extends InBrowser {
  private static final String PAGE =
      """
      const request = indexedDB.open('db');
      request.onupgradeneeded = () => request.result.createObjectStore('s');
      await new Promise((opened) => { request.onsuccess = opened });
      globalThis.db = request.result;
      globalThis.change = (work) => new Promise((resolve) => {
        const transaction = db.transaction('s', 'readwrite');
        const last = work(transaction.objectStore('s'));
        transaction.oncomplete = () => resolve(last.result);
        transaction.onabort = () => resolve(transaction.error.name);
      });
      """;

  @Test
  void indexedDbCountsAgainstTheQuotaAndGivesItBack() {
    browser.setQuota(100_000);
    Tab tab = browser.open(write("page.js", PAGE));

    assertThat(tab.eval("change((s) => s.put(new Uint8Array(60_000), 1))")).isEqualTo(1L);
    assertThat(tab.eval("change((s) => s.put(new Blob([new Uint8Array(60_000)]), 2))"))
        .isEqualTo("QuotaExceededError");
    assertThat(tab.eval("change((s) => s.getAllKeys())")).isEqualTo(List.of(1L));
    tab.eval("(db.close(), new Promise((r) => { indexedDB.deleteDatabase('db').onsuccess = r }))");
    assertThat(tab.eval("navigator.storage.estimate()"))
        .isEqualTo(Map.of("quota", 100_000L, "usage", 0L));
  }

  @Test
  void clearingStorageClosesConnectionsAndKeepsOnlySessionStorage() {
    Tab tab = browser.open(write("page.js", PAGE));
    tab.eval(
        "(localStorage.a = sessionStorage.a = 1, db.onclose = () => { globalThis.told = true }, change((s) => s.put(1, 1)))");

    browser.clearStorage();

    browser.waitFor(tab, "globalThis.told");
    assertThatThrownBy(() -> tab.eval("db.transaction('s')"))
        .hasMessageContaining("InvalidStateError");
    tab.reload();
    assertThat(
            tab.eval(
                "[await change((s) => s.count()), localStorage.length, sessionStorage.length]"))
        .isEqualTo(List.of(0L, 0L, 1L));
  }

  @Test
  void theInsecureOriginSharesNothingWithTheSecureOne() {
    Tab secure = browser.open(write("page.js", PAGE));
    Tab insecure = browser.openInsecure("page.js");
    insecure.eval("void (new BroadcastChannel('c').onmessage = () => { localStorage.heard = 1 })");

    secure.eval(
        "(localStorage.a = 1, new BroadcastChannel('c').postMessage(1), change((s) => s.put(1, 1)))");
    browser.advance(Duration.ofSeconds(1));

    assertThat(insecure.eval("[await change((s) => s.count()), localStorage.length]"))
        .isEqualTo(List.of(0L, 0L));
  }

  @Test
  void randomKeysComeBackUnchangedAndInTheSpecifiedOrder() {
    Tab tab = browser.open(write("page.js", PAGE));

    assertThat(
            tab.eval(
                """
        (async () => {
          const pick = (list) => list[Math.floor(Math.random() * list.length)];
          const some = (make) => Array.from({ length: pick([0, 1, 2, 3]) }, make);
          const number = () => pick([0, 1, -1, Infinity, -Infinity, 5e-324, (Math.random() - 0.5) * 1e9]);
          const key = (depth) => pick([number, () => new Date(number() % 1e9 || 0),
            () => some(() => pick(['\\0', '\\x01', 'a', 'b', '\\ud800', '\\uffff'])).join(''),
            () => Uint8Array.from(some(() => pick([0, 1, 97, 255]))).buffer,
            () => (depth ? some(() => key(depth - 1)) : [])])();
          const rank = (k) => [Number, Date, String, ArrayBuffer, Array].indexOf(k.constructor);
          const parts = (k) => (rank(k) === 3 ? [...new Uint8Array(k)] : k);
          const compare = (a, b) => {
            if (rank(a) !== rank(b)) return rank(a) - rank(b);
            if (rank(a) < 3) return a < b ? -1 : +(a > b);
            const [x, y] = [parts(a), parts(b)];
            return x.slice(0, y.length).map((each, i) => compare(each, y[i])).find(Boolean) ?? x.length - y.length;
          };
          const keys = Array.from({ length: 300 }, () => key(2));
          const stored = await change((s) => (keys.forEach((k) => s.put(0, k)), s.getAllKeys()));
          const sorted = keys.sort(compare).filter((k, i) => !i || compare(k, keys[i - 1]));
          return [sorted.length > 100, stored.length === sorted.length, sorted.filter((k, i) => compare(k, stored[i]))];
        })()"""))
        .isEqualTo(List.of(true, true, List.of()));
  }

  @Test
  void aFileCannotBeReadOnceItHasChanged() {
    assertThatThrownBy(
            () ->
                blank()
                    .eval(
                        """
        (async () => {
          const handle = await (await navigator.storage.getDirectory()).getFileHandle('f', { create: true });
          const write = async (text) => new Blob([text]).stream().pipeTo(await handle.createWritable());
          await write('old');
          const file = await handle.getFile();
          await write('new');
          return file.slice(1).text();
        })()"""))
        .hasMessageContaining("NotReadableError");
  }
}
