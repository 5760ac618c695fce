package dev.tabbaton.testing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * One browser profile, serving a folder as one origin. A verb that the browser cannot do throws
 * {@link UnsupportedOperationException}, and says why.
 */
public interface Browser extends AutoCloseable {
  /** How long {@link #waitUntil} and {@link #waitFor} wait, on the browser's clock. */
  Duration PATIENCE = Duration.ofSeconds(30);

  /**
   * Opens a new tab, which is visible until it is hidden. {@code path} is an HTML page, and this
   * returns after its {@code load} event. Or it is an ES module, run as the script of an empty
   * page, and this returns once that has been evaluated.
   */
  Tab open(String path);

  /** As {@link #open}, from an origin that is not a secure context: no Web Locks and no OPFS. */
  Tab openInsecure(String path);

  /** Kills the browser with all its tabs, and starts it again on the same profile. */
  void restart();

  /** Limits what the origin may store. */
  void setQuota(long bytes);

  /** Clears the origin's storage under its open tabs. */
  void clearStorage();

  /** Lets the tabs run for this long, in real or virtual time. */
  void advance(Duration time);

  /** The real or virtual time since the browser was made. */
  Duration elapsed();

  /**
   * Lets the tabs run until {@code condition} holds.
   *
   * @param what completes "waiting until ..." in the failure
   * @throws AssertionError if it has not held within {@link #PATIENCE}
   */
  default void waitUntil(String what, BooleanSupplier condition) {
    Duration deadline = elapsed().plus(PATIENCE);
    for (long pause = 2; !condition.getAsBoolean(); pause = Math.min(pause * 2, 50)) {
      if (elapsed().compareTo(deadline) > 0) {
        throw new AssertionError(
            "Timed out after " + PATIENCE.toSeconds() + " s waiting until " + what);
      }
      advance(Duration.ofMillis(pause));
    }
  }

  /** Lets the tabs run until a JavaScript expression, awaited, is truthy in {@code tab}. */
  default void waitFor(Tab tab, String expression) {
    String truthy = "Boolean(await (" + expression + "\n))";
    waitUntil(expression, () -> Boolean.TRUE.equals(tab.eval(truthy)));
  }

  /** Lets the tabs run until an element has this {@link Tab#text}. */
  default void waitForText(Tab tab, String selector, String text) {
    try {
      waitFor(tab, Elements.textOf(selector) + " === " + Elements.quote(text));
    } catch (AssertionError e) {
      String found = tab.text(selector);
      throw new AssertionError(
          "%s should show \"%s\" in %s, but %s.%nIts console: %s"
              .formatted(
                  tab,
                  text,
                  selector,
                  found == null ? "has no such element" : "shows \"" + found + '"',
                  consoleOf(tab)),
          e);
    }
  }

  private static Object consoleOf(Tab tab) {
    try {
      return tab.console();
    } catch (UnsupportedOperationException e) {
      return "(not available in this browser)";
    }
  }

  @Override
  void close();
}
