package dev.tabbaton.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.testing.Tab;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.SoftAssertions;

/** The clauses that need something done to a tab. Each starts on an empty origin. */
final class TabClauses {
  private TabClauses() {}

  static Map<String, Consumer<Stage>> all() {
    Map<String, Consumer<Stage>> all = new LinkedHashMap<>();
    all.put("every clause holds within one tab", TabClauses::withinOneTab);
    all.put("a closed tab frees its locks and files", stage -> frees(stage, Tab::close));
    all.put("a reloaded tab frees its locks and files", stage -> frees(stage, Tab::reload));
    all.put("a crashed tab frees its locks and files", stage -> frees(stage, Tab::crash));
    all.put("a duplicate shares the origin and nothing else", TabClauses::duplicate);
    all.put("a hidden or frozen tab keeps what it holds", TabClauses::background);
    all.put("a cached page comes back as it was", TabClauses::cache);
    all.put("only Chromium caches a page that holds a lock", TabClauses::cacheWithLock);
    all.put("only Firefox lets a reader in when a writer withdraws", TabClauses::withdrawal);
    all.put("clearing site data removes records and files", TabClauses::clear);
    all.put("only Chromium has new locks after site data is cleared", TabClauses::clearLocks);
    all.put("a prerendered page has only its records until it is shown", TabClauses::prerender);
    all.put(
        "an insecure page has no locks and no files",
        stage -> assertThat(stage.call(stage.openInsecure(), "ports")).isEqualTo("false false"));
    return all;
  }

  private static void withinOneTab(Stage stage) {
    Tab tab = stage.open();
    List<Clause> clauses = Clause.all();
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < clauses.size(); i++) {
      String log = stage.call(tab, "clause", "" + i);
      if (!log.equals(clauses.get(i).expected())) {
        softly.assertThat(log).as(clauses.get(i).name()).isEqualTo(clauses.get(i).expected());
      }
    }
    softly.assertAll();
  }

  private static void frees(Stage stage, Consumer<Tab> end) {
    Tab holder = stage.open();
    Tab waiter = stage.open();
    assertThat(stage.call(holder, "lock", "page")).isEqualTo("true");
    assertThat(stage.call(holder, "hold", "worker")).isEqualTo("holding");
    assertThat(stage.call(waiter, "queue", "page")).isEqualTo("false");
    assertThat(stage.call(waiter, "queue", "worker")).isEqualTo("false");
    assertThat(stage.call(waiter, "open", "worker")).isEqualTo("NoModificationAllowedError");
    end.accept(holder);
    assertThat(stage.call(waiter, "granted", "page")).isEqualTo("true");
    assertThat(stage.call(waiter, "granted", "worker")).isEqualTo("true");
    assertThat(stage.call(waiter, "read", "worker")).isEqualTo("unflushed");
  }

  private static void duplicate(Stage stage) {
    Tab first = stage.open();
    stage.call(first, "lock");
    stage.call(first, "put");
    stage.call(first, "listen");
    Tab second = first.duplicate();
    assertThat(stage.call(second, "id")).isNotEqualTo(stage.call(first, "id"));
    assertThat(stage.call(second, "try")).isEqualTo("false");
    assertThat(stage.call(second, "get")).isEqualTo("stored");
    stage.call(second, "broadcast");
    stage.waitUntil("the broadcasts", () -> stage.call(first, "log").equals("1, 2, 3"));
  }

  private static void background(Stage stage) {
    Tab holder = stage.open();
    Tab other = stage.open();
    stage.call(holder, "hold");
    holder.hide();
    assertThat(stage.call(holder, "visible")).isEqualTo("false");
    boolean freezes = stage.profile() == Profile.CHROMIUM;
    if (freezes) {
      holder.freeze();
    }
    assertThat(stage.call(other, "try")).isEqualTo("false");
    assertThat(stage.call(other, "open")).isEqualTo("NoModificationAllowedError");
    if (freezes) {
      holder.resume();
    }
    holder.show();
    assertThat(stage.call(holder, "visible")).isEqualTo("true");
    assertThat(stage.call(holder, "log")).isEqualTo(freezes ? "FREEZE, RESUME" : "");
  }

  private static void cache(Stage stage) {
    Tab tab = stage.open();
    assertThat(survivesNavigation(stage, tab)).isTrue();
    boolean chromium = stage.profile() == Profile.CHROMIUM;
    assertThat(stage.call(tab, "log"))
        .isEqualTo(chromium ? "PAGE_HIDE, FREEZE, RESUME, PAGE_SHOW" : "PAGE_HIDE, PAGE_SHOW");
    stage.call(tab, "uncached");
    assertThat(survivesNavigation(stage, tab)).isFalse();
  }

  private static void cacheWithLock(Stage stage) {
    Tab holder = stage.open();
    Tab other = stage.open();
    stage.call(holder, "lock");
    assertThat(survivesNavigation(stage, holder)).isEqualTo(stage.profile() == Profile.CHROMIUM);
    stage.call(holder, "lock", "wanted");
    String id = stage.call(holder, "id");
    holder.navigateAway();
    assertThat(stage.call(other, "lock", "wanted")).as("a later request").isEqualTo("true");
    holder.back();
    assertThat(stage.call(holder, "id")).as("the evicted holder").isNotEqualTo(id);
  }

  private static void withdrawal(Stage stage) {
    assertThat(stage.call(stage.open(), "withdraw a writer"))
        .isEqualTo(stage.profile() == Profile.CHROMIUM ? "reader waits" : "reader granted");
  }

  private static void clear(Stage stage) {
    Tab tab = stage.open();
    stage.call(tab, "put");
    stage.call(tab, "hold");
    tab.reload();
    assertThat(stage.call(tab, "read")).isEqualTo("unflushed");
    stage.clearStorage();
    Tab fresh = stage.open();
    assertThat(stage.call(fresh, "get")).isEqualTo("null");
    assertThat(stage.call(fresh, "read")).isEmpty();
  }

  private static void clearLocks(Stage stage) {
    Tab holder = stage.open();
    Tab unused = stage.open();
    stage.call(holder, "lock", "bare");
    stage.call(holder, "lasting", "before");
    stage.call(holder, "get"); // By its answer, the watch's connection is open too.
    stage.clearStorage();
    boolean renews = stage.profile() == Profile.CHROMIUM;
    assertThat(stage.call(unused, "try", "bare")).isEqualTo("" + renews);
    assertThat(stage.call(holder, "try", "bare")).as("among the old locks").isEqualTo("false");
    assertThat(stage.call(holder, "lost", "bare")).isEqualTo("false");
    stage.waitUntil("it is told", () -> stage.call(holder, "lost", "before").equals("" + renews));
    assertThat(stage.call(holder, "lasting", "after")).isEqualTo("true");
    assertThat(stage.call(stage.open(), "try", "after")).isEqualTo("false");
  }

  private static void prerender(Stage stage) {
    if (stage.profile() != Profile.CHROMIUM) {
      return;
    }
    Tab other = stage.open();
    stage.call(other, "listen");
    Stage.Unseen page = stage.prerender(other);
    page.call("start everything");
    stage.waitUntil("the records", () -> !page.call("done").isEmpty());
    assertThat(stage.call(other, "queue", "long enough")).isEqualTo("true");
    assertThat(page.call("done")).isEqualTo("records");
    assertThat(page.call("visible") + " " + page.call("time has passed")).isEqualTo("false false");
    assertThat(stage.call(other, "log")).isEmpty();
    page.activate();
    stage.waitUntil(
        "the rest", () -> page.call("done").equals("files lock query records task timer worker"));
    stage.waitUntil("the broadcast", () -> stage.call(other, "log").equals("unseen"));
    assertThat(page.call("time has passed")).isEqualTo("true");
    page.close();
  }

  private static boolean survivesNavigation(Stage stage, Tab tab) {
    String id = stage.call(tab, "id");
    tab.navigateAway();
    tab.back();
    return stage.call(tab, "id").equals(id);
  }
}
