package dev.tabbaton.e2e.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.NodeBrowser;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The fixtures' addresses, and what most scenarios do with them. */
final class Pages {
  static final String DATABASE = "database/page.js";
  static final String MANUAL = DATABASE + "?manual";
  static final String FAULTY = DATABASE + "?worker=faulty-worker.js";
  static final String SERVICE = "database/service.js";
  static final String NOT_CACHED = "it does not cache a page that has a lock";
  static final String TOO_HEAVY = "its interpreter is too slow for this much work";
  static final String NO_FREEZING = "it does not freeze tabs";

  /** Whether any worker has a database's or a service's files. */
  static final String FILES_ARE_HELD =
      "(await claims()).some((name) => name.startsWith('tab-baton:files:'))";

  /** The census of a page that has nothing open. */
  static final Map<String, Long> NOTHING =
      Map.of("workers", 0L, "channels", 0L, "timers", 0L, "listeners", 0L);

  private Pages() {}

  /** Opens the owner, then the standby, then plain followers. */
  static List<Tab> open(Browser browser, String page, int count) {
    List<Tab> tabs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      tabs.add(browser.open(page));
      if (i < 2 && !(browser instanceof NodeBrowser)) {
        browser.waitFor(tabs.get(i), "census().workers === 1");
      }
    }
    return tabs;
  }

  /** Makes a call without awaiting it. Evaluating {@code call} later gives its outcome. */
  static void start(Tab tab, String call) {
    tab.eval("void (globalThis.call = " + call + ").catch(() => {})");
  }

  static List<Object> notes(Tab tab) {
    return new ArrayList<>((List<?>) tab.eval("notes()"));
  }

  static void within(Browser browser, int seconds, Runnable work) {
    Duration start = browser.elapsed();
    work.run();
    assertThat(browser.elapsed().minus(start)).isLessThan(Duration.ofSeconds(seconds));
  }

  /**
   * Whether Chromium loaded the page anew because one of its locks was asked for as it went into
   * the cache. An owner's or a standby's are asked for at once, so it wins that race only mostly.
   */
  static boolean wasContended(Tab tab) {
    String reasons = "performance.getEntriesByType?.('navigation')[0]?.notRestoredReasons?.reasons";
    return tab.eval("!wasCached && %s?.map((each) => each.reason).join()".formatted(reasons))
            instanceof String found
        && found.equals("weblocks-contention");
  }

  static boolean wasCachedOrContended(Tab tab) {
    return tab.eval("wasCached").equals(true) || wasContended(tab);
  }
}
