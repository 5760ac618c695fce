package dev.tabbaton.jdk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Writes a value for the log: exactly, in ASCII and on one line. */
final class Show {
  private Show() {}

  static String of(Object value) {
    if (value instanceof String text) {
      return escaped(text);
    } else if (value instanceof Character letter) {
      return escaped(letter.toString());
    } else if (value instanceof Double number) {
      // The bits tell the two zeros apart, and do not depend on how a double is printed.
      return number.isNaN() ? "NaN" : "d" + Long.toHexString(Double.doubleToLongBits(number));
    } else if (value instanceof Long) {
      return value + "L";
    } else if (value instanceof byte[] bytes) {
      return Arrays.toString(bytes);
    } else if (value instanceof Object[] items) {
      return of(Arrays.asList(items));
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return of(entry.getKey()) + "=" + of(entry.getValue());
    } else if (value instanceof Map<?, ?> map) {
      return of(map.entrySet());
    } else if (value instanceof Iterable<?> items) {
      return each(items).toString();
    }
    return escaped(String.valueOf(value));
  }

  /** The same, for where the JDK promises no order. */
  static String sorted(Object value) {
    if (value instanceof Map<?, ?> map) {
      return sorted(map.entrySet());
    } else if (value instanceof Iterable<?> items) {
      List<String> shown = each(items);
      shown.sort(String::compareTo);
      return shown.toString();
    }
    return of(value);
  }

  /** What the work gives, or the class of what it throws. Messages are not part of a contract. */
  static String outcome(Supplier<String> work) {
    try {
      return work.get();
    } catch (IndexOutOfBoundsException e) {
      return "threw IndexOutOfBoundsException";
    } catch (RuntimeException e) {
      return "threw " + e.getClass().getSimpleName();
    }
  }

  private static List<String> each(Iterable<?> items) {
    List<String> shown = new ArrayList<>();
    for (Object item : items) {
      shown.add(of(item));
    }
    return shown;
  }

  private static String escaped(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter >= ' ' && letter <= '~') {
        shown.append(letter);
      } else {
        shown.append('<').append(Integer.toHexString(letter)).append('>');
      }
    }
    return text.isEmpty() ? "<empty>" : shown.toString();
  }
}
