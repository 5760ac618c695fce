package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.testing.Tab;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What other tabs, and the disk, have of a page's writes. */
class StaleStorageTest extends InBrowser {
  @Test
  void twoTabsLoseUpdatesToLocalStorageUnderALockAsInChromium() {
    List<Tab> tabs = List.of(blank(), blank());
    tabs.forEach(
        tab ->
            tab.start(
                "globalThis.done = (async () => { for (let i = 0; i < 200; i++) await navigator.locks.request('n', () => { localStorage.n = +(localStorage.n ?? 0) + 1; }); })()"));
    tabs.forEach(tab -> tab.eval("done"));

    assertThat(400 - (long) blank().eval("+localStorage.n")).isBetween(25L, 115L);
  }

  @Simulate(seeds = 30)
  void everyTabSeesItsOwnWritesAtOnceAndAllEndAlike(Origin origin) {
    EmulatedBrowser own = EmulatedBrowser.serving(folder, origin);
    List<Tab> tabs = List.of(own.open("blank.js"), own.open("blank.js"), own.open("blank.js"));
    for (Tab tab : tabs) {
      tab.start(
          """
          (async () => {
            for (let i = 0; i < 20; i++) {
              const [key, dice] = ['abc'[Math.floor(Math.random() * 3)], Math.random()];
              if (dice < 0.1) localStorage.clear();
              else if (dice < 0.3) localStorage.removeItem(key);
              else localStorage.setItem(key, dice);
              console.assert(localStorage.getItem(key) === (dice < 0.3 ? null : `${dice}`));
              await new Promise((later) => setTimeout(later, Math.random() * 2));
            }
          })()""");
    }
    origin.runFor(1000);

    Object stored = own.open("blank.js").eval("({ ...localStorage })");
    assertThat(tabs)
        .allSatisfy(tab -> assertThat(tab.eval("({ ...localStorage })")).isEqualTo(stored));
    assertThat(own.console()).isEmpty();
  }

  @Test
  void aPowerLossTakesWhatLocalStorageHasNotSavedYet() {
    Tab tab = blank();
    tab.eval("localStorage.old = 1");
    browser.advance(Duration.ofSeconds(6));
    tab.eval("localStorage.recent = 1");

    browser.powerLoss();

    assertThat(blank().eval("Object.keys(localStorage)")).isEqualTo(List.of("old"));
  }

  @Test
  void aPowerLossTakesOnlyTheLastCommitsThatWereNotStrict() {
    write(
        "db.js",
        """
        const open = indexedDB.open('db');
        open.onupgradeneeded = () => open.result.createObjectStore('s');
        await new Promise((done) => { open.onsuccess = done; });
        const store = (...how) => open.result.transaction('s', ...how).objectStore('s');
        globalThis.put = (key, durability) =>
          new Promise((done) => { store('readwrite', { durability }).put(0, key).transaction.oncomplete = () => done(); });
        globalThis.keys = () => new Promise((done) => { store().getAllKeys().onsuccess = (e) => done(e.target.result.join('')); });
        """);
    Set<Object> outcomes = new HashSet<>();
    for (int seed = 0; seed < 20; seed++) {
      try (EmulatedBrowser own = EmulatedBrowser.serving(folder, seed)) {
        own.open("db.js")
            .eval(
                "(await put('a'), await put('b', 'strict'), await put('c'), await put('d', 'relaxed'))");
        own.powerLoss();
        outcomes.add(own.open("db.js").eval("keys()"));
      }
    }

    assertThat(outcomes).containsExactlyInAnyOrder("ab", "abc", "abcd");
  }

  @Test
  void theTraceShowsEachKindOfKeyWithItsStoreAndValue() {
    blank()
        .eval(
            """
        new Promise((done) => {
          indexedDB.open('db').onupgradeneeded = ({ target }) => {
            const store = target.result.createObjectStore('s');
            const index = store.createIndex('byName', 'name');
            store.put({ name: 'Zoë' }, [-1.5, 'a', new Date(0), new Uint8Array([255])]);
            store.put('x'.repeat(1000), 1e3);
            index.getAll();
            store.count(IDBKeyRange.bound(1, 'z'));
            store.delete(1000);
            target.transaction.oncomplete = () => done();
          };
        })""");

    assertThat(browser.world().trace().toString())
        .containsSubsequence(
            "upgrades IndexedDB \"db\" from version 0 to 1",
            "writes db.s[[-1.5, \"a\", 1970-01-01T00:00:00Z, 0xff]] = {\"name\":\"Zoë\"}",
            "writes db.s[1000] = \"xxx",
            "x… (1002 characters)",
            "reads db.s.byName[\"Zoë\"] = {\"name\":\"Zoë\"}",
            "counts 1 in db.s[1..\"z\"]",
            "deletes db.s[1000]",
            "commits to IndexedDB \"db\"");
  }
}
