package dev.tabbaton.selenium;

import dev.tabbaton.testing.Tab;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.WebDriver;

/** A tab of a real browser. It has a process of its own, and is visible until it is hidden. */
public final class SeleniumTab implements Tab {
  /** Importing a module that the page runs waits for its top-level awaits, and shows its error. */
  private static final String LOADED =
      """
      (async () => {
        if (document.readyState !== 'complete') {
          await new Promise((loaded) => addEventListener('load', loaded, { once: true }));
        }
        if (location.pathname.endsWith('%s')) await import(document.scripts[0].src);
      })()"""
          .formatted(FolderHandler.PAGE_SUFFIX);

  private final SeleniumBrowser browser;
  private final Page page;
  private final String name;
  private boolean visible = true;
  private boolean frozen;
  private boolean inDialog;

  /** Its process, while that is stopped. */
  private @Nullable TabProcess stopped;

  private @Nullable String fate;

  SeleniumTab(SeleniumBrowser browser, Page page, String name) {
    this.browser = browser;
    this.page = page;
    this.name = name;
  }

  /**
   * The expression may use {@code await}. Its value is converted as {@code JSON.stringify} does.
   */
  @Override
  public @Nullable Object eval(String expression) {
    return Script.unwrap(
        Waits.get(expression + " in " + name, running().evaluate(Script.wrap(expression))));
  }

  @Override
  public SeleniumTab duplicate() {
    String url = String.valueOf(eval("location.href"));
    SeleniumTab copy = browser.adopt(page.duplicate(url, browser.server().isolating()));
    copy.eval(LOADED);
    return copy;
  }

  /** A suspended tab gets no event, as when a phone discards it. */
  @Override
  public void close() {
    if (fate != null) {
      return;
    }
    if (stopped != null) {
      page.kill(stopped);
    } else {
      page.close();
    }
    end("was closed");
  }

  @Override
  public void crash() {
    if (stopped != null) {
      open().kill(stopped);
    } else {
      open().crash();
    }
    end("has crashed");
  }

  @Override
  public void reload() {
    running().reload();
    eval(LOADED);
  }

  @Override
  public void hide() {
    setVisible(false);
  }

  @Override
  public void show() {
    setVisible(true);
  }

  /** Browsers freeze only hidden tabs, so a visible one is hidden until it resumes. */
  @Override
  public void freeze() {
    answering().setFrozen(true);
    frozen = true;
  }

  /** Stops the tab's process with {@code SIGSTOP}, so the browser must be on this machine. */
  @Override
  public void suspend() {
    TabProcess process = running().process();
    process.stop();
    stopped = process;
  }

  @Override
  public void resume() {
    if (fate == null && stopped != null) {
      stopped.resume();
      stopped = null;
    } else {
      answering().setFrozen(false);
      frozen = false;
      setVisible(visible);
    }
  }

  /** Shows this tab and blocks its page in {@code alert()}. Its workers and other tabs go on. */
  public void showDialog() {
    show();
    page.showDialog();
    inDialog = true;
  }

  public void dismissDialog() {
    if (!inDialog) {
      throw new IllegalStateException(name + " shows no dialog.");
    }
    open().dismissDialog();
    inDialog = false;
  }

  @Override
  public void navigateAway() {
    running().leaveFor(browser.server().away());
    eval(LOADED);
  }

  @Override
  public void back() {
    running().back();
    eval(LOADED);
  }

  /**
   * Shows this tab and points the browser's one WebDriver at it. Ask again after using another
   * tab's driver.
   */
  public WebDriver driver() {
    show();
    return page.driver();
  }

  /** What the tab shows, as a PNG. */
  public byte[] screenshot() {
    return Base64.getDecoder().decode(Waits.get("a screenshot", running().screenshot()));
  }

  @Override
  public List<String> console() {
    return List.copyOf(page.console());
  }

  @Override
  public String toString() {
    return name;
  }

  void navigate(String url) {
    running().navigate(url);
    eval(LOADED);
  }

  void end(String how) {
    if (fate == null) {
      fate = how;
    }
  }

  boolean isFrozen() {
    return frozen;
  }

  Page running() {
    if (fate == null && frozen) {
      throw new IllegalStateException(name + " is frozen. Resume it first.");
    }
    return answering();
  }

  /** The page, if it can answer the browser. A frozen one can. */
  Page answering() {
    if (fate == null && stopped != null) {
      throw new IllegalStateException(name + " is suspended. Resume it first.");
    } else if (fate == null && inDialog) {
      throw new IllegalStateException(name + " shows a dialog. Dismiss it first.");
    }
    return open();
  }

  private Page open() {
    if (fate != null) {
      throw new IllegalStateException(name + " " + fate + ".");
    }
    return page;
  }

  private void setVisible(boolean visible) {
    running().setVisible(visible);
    this.visible = visible;
    browser.waitFor(this, "document.hidden === " + !visible);
  }
}
