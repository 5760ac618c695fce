package dev.tabbaton.emulator;

import static java.util.Objects.requireNonNull;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.platform.Platform;
import java.util.function.Consumer;

/** A tab whose page script is Java. Each verb takes effect at once. */
public final class EmulatedTab implements Trap.Located {
  private final Origin origin;
  private final BrowserTab tab;

  EmulatedTab(Origin origin, BrowserTab tab) {
    this.origin = origin;
    this.tab = tab;
  }

  /** The ports of the latest page. A test may call them directly, between runs. */
  public Platform platform() {
    return requireNonNull(origin.pages.get(tab));
  }

  /** Runs {@code script} as one task of the page. */
  public void run(Consumer<Platform> script) {
    tab.page().run(() -> script.accept(platform()));
  }

  /** Runs the page script in a new tab. */
  public EmulatedTab duplicate() {
    return origin.tabOf(tab.duplicate());
  }

  public void close() {
    tab.close();
  }

  /** Ends the page and its workers with no event. {@link #reload} brings the tab back. */
  public void crash() {
    tab.crash();
  }

  public void reload() {
    tab.reload();
  }

  /**
   * Its timers now get one tick a second, and in Chromium after five minutes one a minute. WebKit
   * suspends it 1.5 s to 4 minutes later.
   */
  public void hide() {
    tab.hide();
  }

  /** Hides it as if five minutes ago. */
  public void hideForLong() {
    tab.hideForLong();
  }

  public void show() {
    tab.show();
  }

  /** Shows a prerendered page. Its locks, workers, files, broadcasts and clock now start. */
  public void activate() {
    tab.activate();
  }

  /** Hides the page, and stops it and its workers. Only Chromium tells the page first. */
  public void freeze() {
    tab.freeze();
  }

  /** Stops the page and its workers with no event, so that it cannot let go of anything. */
  public void suspend() {
    tab.suspend();
  }

  public void resume() {
    tab.resume();
  }

  /** The page enters the back/forward cache if the browser lets it. */
  public void navigateAway() {
    tab.navigateAway();
  }

  /** The page enters the back/forward cache even if it asked not to. */
  public void navigateAwayCached() {
    tab.navigateAwayCached();
  }

  public void back() {
    tab.back();
  }

  /** Its workers die with no sign. */
  public void killWorkers() {
    tab.killWorkers();
  }

  /** Its workers enter an endless loop. In Chromium, terminating them then takes 2 s. */
  public void spinWorkers() {
    tab.workers().forEach(Context::spin);
  }

  public int workerCount() {
    return tab.workers().size();
  }

  /** Alive, and neither frozen nor cached. */
  public boolean isActive() {
    return tab.isActive();
  }

  public boolean isCached() {
    return tab.isCached();
  }

  @Override
  public BrowserTab browserTab() {
    return tab;
  }

  @Override
  public String toString() {
    return tab.toString();
  }
}
