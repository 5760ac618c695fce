package dev.tabbaton.testing;

/**
 * Expressions about a page's elements, which mean the same in every browser.
 *
 * @hidden It is public for the browsers' own packages.
 */
public final class Elements {
  private Elements() {}

  /** A JavaScript string literal. */
  public static String quote(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean isSafe = c >= ' ' && c != '"' && c != '\\' && !Character.isSurrogate(c);
      literal.append(isSafe ? String.valueOf(c) : "\\u%04x".formatted((int) c));
    }
    return literal.append('"').toString();
  }

  /** Completes "waiting until ..." for an element that a user is to act on. */
  public static String isUsable(Tab tab, String selector) {
    return tab + " shows an enabled element that matches " + selector;
  }

  /** The keys that replace a field's selected text with {@code text}. */
  public static Iterable<String> keysOf(String text) {
    String keys = text.isEmpty() ? "\b" : text.replaceAll("\r\n?", "\n");
    return keys.codePoints().mapToObj(Character::toString).toList();
  }

  static String textOf(String selector) {
    return """
        ((element) => !element ? null
          : element.matches('input, select, textarea') ? element.value
          : element.textContent.replace(/\\s+/g, ' ').trim())(document.querySelector(%s))"""
        .formatted(quote(selector));
  }
}
