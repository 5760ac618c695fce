package dev.tabbaton.jdk;

import java.util.ArrayList;
import java.util.List;

/** What the probes put in collections: every sort of key, and few enough that they recur. */
final class Items {
  private static final int SORTS = 7;
  private static final int EACH = 8;

  private record Pair(int number, String text) {
    @Override
    public String toString() {
      return "pair" + number;
    }
  }

  /** All of these share one bucket. */
  private record Colliding(int number) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Colliding that && that.number == number;
    }

    @Override
    public int hashCode() {
      return 1;
    }

    @Override
    public String toString() {
      return "colliding" + number;
    }
  }

  /** Equal only to itself, with the hash code of its identity. */
  private static final class Unique {
    private final int number;

    Unique(int number) {
      this.number = number;
    }

    @Override
    public String toString() {
      return "unique" + number;
    }
  }

  private static final ObjectProbes.Colour[] COLOURS = ObjectProbes.Colour.values();
  private static final Unique[] UNIQUE = new Unique[EACH];

  static {
    for (int i = 0; i < EACH; i++) {
      UNIQUE[i] = new Unique(i);
    }
  }

  private Items() {}

  /** Equal items are seldom the same object, so comparing them by identity goes wrong. */
  static Object any(Dice d, boolean mayBeNull) {
    int n = d.below(EACH);
    Object item =
        switch (d.below(SORTS)) {
          case 0 -> "text" + n;
          case 1 -> Integer.valueOf(-1000 * n);
          case 2 -> Long.valueOf((long) n << 31);
          case 3 -> new Pair(n, "of" + n);
          case 4 -> new Colliding(n);
          case 5 -> UNIQUE[n];
          default -> mayBeNull && n > 4 ? null : COLOURS[n % COLOURS.length];
        };
    return d.note(item);
  }

  static Object[] array(Dice d, int length) {
    Object[] items = new Object[length];
    for (int i = 0; i < length; i++) {
      items[i] = any(d, false);
    }
    return items;
  }

  static List<Object> some(Dice d) {
    List<Object> items = new ArrayList<>();
    for (int left = d.below(12); left > 0; left--) {
      items.add(any(d, false));
    }
    return items;
  }
}
