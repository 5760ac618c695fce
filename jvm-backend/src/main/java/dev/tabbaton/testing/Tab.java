package dev.tabbaton.testing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tab. A verb that the browser cannot do throws {@link UnsupportedOperationException}, and says
 * why.
 */
public interface Tab {
  /**
   * Evaluates a JavaScript expression in the page, and awaits it if it is a promise.
   *
   * @return null, Boolean, Long, Double, String, List or Map
   * @throws ScriptException if it throws or rejects
   */
  @Nullable Object eval(String expression);

  /** Evaluates an expression, and waits neither for a promise that it gives nor for its value. */
  default void start(String expression) {
    eval("void (" + expression + "\n)");
  }

  /**
   * Shows the tab and clicks the first element that a CSS selector matches, once that is shown and
   * enabled.
   *
   * @throws AssertionError if there is none within {@link Browser#PATIENCE}
   */
  void click(String selector);

  /**
   * Types {@code text} key by key in place of a field's own, after waiting as {@link #click} does.
   * A line break presses Enter.
   */
  void type(String selector, String text);

  /**
   * The value of the first field that a CSS selector matches, or the text of any other element with
   * its white space collapsed. Null if there is none.
   */
  default @Nullable String text(String selector) {
    return (String) eval(Elements.textOf(selector));
  }

  /** As the browser's "Duplicate" does: the same page, and a copy of its sessionStorage. */
  Tab duplicate();

  void close();

  /** Ends this tab alone, with no event. */
  void crash();

  void reload();

  /** Sends it to the background, where its timers are throttled. */
  void hide();

  void show();

  void freeze();

  /**
   * Stops the page and its workers with no event, as a phone does. They keep their locks and files.
   * Hide the tab first, if it is to know that it went to the background.
   */
  void suspend();

  /** Undoes {@link #freeze} or {@link #suspend}. */
  void resume();

  /** Goes to another site. The page enters the back/forward cache if the browser lets it. */
  void navigateAway();

  void back();

  /** The messages and uncaught errors of the tab and its workers, each as {@code level: text}. */
  List<String> console();
}
