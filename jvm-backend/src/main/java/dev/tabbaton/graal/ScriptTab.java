package dev.tabbaton.graal;

import static java.util.Objects.requireNonNullElse;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.testing.Tab;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tab of an {@link EmulatedBrowser}. */
public final class ScriptTab implements Tab, Trap.Located {
  /** Virtual milliseconds for which a promise is awaited. */
  private static final double PATIENCE = 120_000;

  private final EmulatedBrowser browser;
  private final BrowserTab tab;
  private final Pages pages;
  private boolean visible = true;
  private @Nullable String fate;

  ScriptTab(EmulatedBrowser browser, BrowserTab tab, Pages pages) {
    this.browser = browser;
    this.tab = tab;
    this.pages = pages;
  }

  /**
   * The expression may use {@code await}. Its value is converted as {@code JSON.stringify} does.
   *
   * @throws AssertionError if it has not settled within two virtual minutes
   * @throws IllegalStateException if the tab is frozen or gone, or goes meanwhile
   */
  @Override
  public @Nullable Object eval(String expression) {
    if (running().isAway()) {
      return evalElsewhere(expression);
    }
    Realm page = pages.realmOf(tab);
    Outcome outcome = new Outcome();
    page.post(
        () ->
            page.call(
                "evaluate.cjs", "evaluate", expression, outcome.onValue(), outcome.onError()));
    return await(expression, outcome);
  }

  @Override
  public ScriptTab duplicate() {
    return browser.adopt(running().duplicate(), pages);
  }

  @Override
  public void close() {
    if (fate == null) {
      beforeUnload();
      tab.close();
      end("was closed");
    }
  }

  @Override
  public void crash() {
    open().crash();
    end("has crashed");
  }

  @Override
  public void reload() {
    running();
    beforeUnload();
    tab.reload();
    awaitLoad();
  }

  @Override
  public void hide() {
    running().hide();
    visible = false;
  }

  @Override
  public void show() {
    running().show();
    visible = true;
  }

  /** Browsers freeze only hidden tabs, so a visible one is hidden until it resumes. */
  @Override
  public void freeze() {
    open().freeze();
  }

  @Override
  public void suspend() {
    running().suspend();
  }

  @Override
  public void resume() {
    open().resume();
    if (visible) {
      tab.show();
    }
  }

  @Override
  public void navigateAway() {
    running();
    beforeUnload();
    tab.navigateAway();
  }

  @Override
  public void back() {
    running().back();
    awaitLoad();
  }

  @Override
  public List<String> console() {
    return List.copyOf(pages.site.consoleOf(tab));
  }

  /** The emulator's own tab, which has more verbs. */
  @Override
  public BrowserTab browserTab() {
    return tab;
  }

  @Override
  public String toString() {
    return tab.toString();
  }

  void end(String how) {
    if (fate == null) {
      fate = how;
    }
  }

  /** A trap may call a verb from inside a task, where the test cannot wait. */
  void awaitLoad() {
    if (browser.world().scheduler().current() == null) {
      await("loading " + pages.url, pages.loadOf(tab));
    }
  }

  private @Nullable Object await(String what, Outcome outcome) {
    Context page = tab.page();
    browser.world().scheduler().runUntil(() -> outcome.isKnown() || !page.isAlive(), PATIENCE);
    if (outcome.isKnown()) {
      return outcome.get();
    }
    if (!page.isAlive()) {
      throw new IllegalStateException(
          tab + " " + requireNonNullElse(fate, "lost its page") + " during " + what);
    }
    throw new AssertionError(
        "Timed out after 120 virtual seconds in "
            + tab
            + ", waiting for "
            + what
            + "\nIts console: "
            + console());
  }

  /** The site that the tab went to is a blank page. */
  private @Nullable Object evalElsewhere(String expression) {
    Pages blank =
        new Pages(browser.site("https://elsewhere.test"), "https://elsewhere.test/", false);
    ScriptTab stand = browser.adopt(browser.world().open(blank::load), blank);
    try {
      return stand.eval(expression);
    } finally {
      stand.close();
    }
  }

  private void beforeUnload() {
    if (tab.isActive() && !tab.page().isRunning()) {
      tab.page().run(() -> pages.realmOf(tab).call("page.cjs", "BEFORE_UNLOAD"));
    }
  }

  private BrowserTab running() {
    if (!open().isActive() && !tab.isAway()) {
      throw new IllegalStateException(
          tab
              + (tab.page().isAlive()
                  ? " is frozen or suspended. Resume it first."
                  : " has crashed."));
    }
    return tab;
  }

  private BrowserTab open() {
    if (fate != null) {
      throw new IllegalStateException(tab + " " + fate + ".");
    }
    return tab;
  }
}
