package dev.tabbaton.emulator.internal;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Keys as the tables hold them: the sortable strings that {@code idb/keys.cjs} describes. */
public final class IdbKeys {
  /** Follows a key to make a bound above every entry with that key. */
  public static final String ABOVE = "\uffff";

  private static final char END = '\0';

  private final String key;
  private int at;

  private IdbKeys(String key) {
    this.key = key;
  }

  public static String of(String text) {
    return startOf(text) + END;
  }

  /** What the key of every text with this prefix begins with. */
  public static String startOf(String prefix) {
    return '3' + prefix.replace("\1", "\1b").replace("\0", "\1a");
  }

  /** The first key in {@code position}, as JavaScript would write it. */
  static String show(String position) {
    return new IdbKeys(position).next();
  }

  /** From one position up to another. Empty for a whole table. */
  static String showRange(String from, String to) {
    String lower = from.isEmpty() ? "" : show(from);
    String upper = to.equals(ABOVE) ? "" : show(to);
    if (lower.equals(upper)) {
      return lower.isEmpty() ? "" : "[" + lower + "]";
    }
    return "[" + lower + ".." + upper + "]";
  }

  private String next() {
    return switch (key.charAt(at++)) {
      case '1' -> {
        double number = number();
        yield Double.isInfinite(number)
            ? String.valueOf(number)
            : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      }
      case '2' -> Instant.ofEpochMilli((long) number()).toString();
      case '3' -> '"' + text() + '"';
      case '4' -> "0x" + HexFormat.of().formatHex(text().getBytes(StandardCharsets.ISO_8859_1));
      default -> {
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        while (key.charAt(at) != END) {
          elements.add(next());
        }
        at++;
        yield elements.toString();
      }
    };
  }

  private double number() {
    long bits = 0;
    for (int i = 0; i < 4; i++) {
      bits = bits << 16 | key.charAt(at++);
    }
    return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
  }

  /** A bound for a prefix has no end. */
  private String text() {
    int end = key.indexOf(END, at);
    String text = end < 0 ? key.substring(at).replace(ABOVE, "…") : key.substring(at, end);
    at = end + 1;
    return text.replace("\1a", "\0").replace("\1b", "\1");
  }
}
