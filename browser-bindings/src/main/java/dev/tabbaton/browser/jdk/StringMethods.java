package dev.tabbaton.browser.jdk;

import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;

/** A Java string is a JavaScript string, and these are the methods that it has of its own. */
public final class StringMethods {
  private StringMethods() {}

  @JSBody(
      params = {"text", "more"},
      script = "return text + more;")
  public static native String plus(String text, @Nullable String more);

  @JSBody(
      params = {"text", "more"},
      script = "return text + more;")
  public static native String plus(String text, int more);

  @Replaces(String.class)
  @JSBody(
      params = {"value"},
      script = "return '' + value;")
  public static native String valueOf(long value);

  @Replaces(String.class)
  @JSBody(
      params = {"value"},
      script = "return String.fromCharCode(value);")
  public static native String valueOf(char value);

  @Replaces(String.class)
  @JSBody(
      params = {"text", "start"},
      script = "return text.startsWith(start);")
  public static native boolean startsWith(String text, String start);

  @Replaces(String.class)
  @JSBody(
      params = {"text", "part", "from"},
      script = "return text.indexOf(part, from);")
  public static native int indexOf(String text, String part, int from);

  @Replaces(String.class)
  @JSBody(
      params = {"text", "letter", "from"},
      script = "return text.indexOf(String.fromCodePoint(letter), from);")
  public static native int indexOf(String text, int letter, int from);

  @Replaces(String.class)
  @JSBody(
      params = {"text", "letter"},
      script = "return text.lastIndexOf(String.fromCodePoint(letter));")
  public static native int lastIndexOf(String text, int letter);

  @Replaces(String.class)
  public static String substring(String text, int from, int to) {
    if (from < 0 || from > to || to > text.length()) {
      throw new IndexOutOfBoundsException();
    }
    return slice(text, from, to);
  }

  @Replaces(String.class)
  public static String replace(String text, CharSequence part, CharSequence with) {
    return replaceAll(text, part.toString(), with.toString());
  }

  @Replaces(String.class)
  public static String join(CharSequence between, Iterable<? extends CharSequence> parts) {
    String joined = null;
    for (CharSequence part : parts) {
      joined = joined == null ? "" + part : joined + between + part;
    }
    return joined == null ? "" : joined;
  }

  @Replaces(String.class)
  @SuppressWarnings("ReferenceEquality")
  public static boolean equals(String text, @Nullable Object other) {
    return text == other;
  }

  /** TeaVM's keeps the result in a field. Maps do not ask for it. */
  @Replaces(String.class)
  public static int hashCode(String text) {
    int hash = 0;
    for (int i = 0; i < text.length(); i++) {
      hash = 31 * hash + text.charAt(i);
    }
    return hash;
  }

  @JSBody(
      params = {"text", "from", "to"},
      script = "return text.slice(from, to);")
  private static native String slice(String text, int from, int to);

  @JSBody(
      params = {"text", "part", "other"},
      script = "return text.replaceAll(part, function() { return other; });")
  private static native String replaceAll(String text, String part, String other);
}
