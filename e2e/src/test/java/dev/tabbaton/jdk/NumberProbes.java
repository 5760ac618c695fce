package dev.tabbaton.jdk;

import static dev.tabbaton.jdk.Probes.all;

import java.time.Duration;

/** Arithmetic, casts, {@code Math} and the boxes. */
final class NumberProbes {
  private NumberProbes() {}

  static void addTo(Probes p) {
    p.add("int arithmetic", d -> ints(d.anInt(), d.anInt()));
    p.add("long arithmetic", d -> longs(d.aLong(), d.aLong(), d.anInt()));
    p.add("double arithmetic", d -> doubles(d.aDouble(), d.aDouble()));
    p.add("int comparisons", d -> compare(d.anInt(), d.anInt()));
    p.add("long comparisons", d -> compare(d.aLong(), d.aLong()));
    p.add("double comparisons", 1000, d -> compare(d.aDouble(), d.aDouble()));
    p.add("negated double comparisons", 1000, d -> deny(d.aDouble(), d.aDouble()));
    p.add("double comparisons in a chain", 1000, d -> order(d.aDouble(), d.aDouble()));
    p.add("casts of an int", d -> cast(d.anInt()));
    p.add("casts of a long", d -> cast(d.aLong()));
    p.add("a cast of a double to an int", d -> (int) d.aDouble());
    p.add("a cast of a double to a long", d -> (long) d.aDouble());
    p.add("Math on ints", d -> math(d.anInt(), d.anInt()));
    p.add("Math on longs", d -> math(d.aLong(), d.aLong()));
    p.add("Math on doubles", 1000, d -> math(d.aDouble(), d.aDouble()));
    p.add("Math.random", d -> isFraction(Math.random()));
    p.add("Double.compare", 1000, d -> Double.compare(d.aDouble(), d.aDouble()));
    p.add("Double.isNaN", d -> Double.isNaN(d.aDouble()));
    p.add("Double.isFinite", d -> Double.isFinite(d.aDouble()));
    p.add("Integer.compare", d -> Integer.compare(d.anInt(), d.anInt()));
    p.add("Duration", d -> duration(Duration.ofSeconds(d.anInt(), d.anInt())));
    p.add("Long.compare", d -> Long.compare(d.aLong(), d.aLong()));
    p.add("Integer", d -> unbox(d.anInt(), d.anInt()));
    p.add("Long", d -> unbox(d.aLong(), d.aLong()));
    p.add("Double", 1000, d -> unbox(d.aDouble(), d.aDouble()));
    p.add("Boolean", d -> unbox(d.flag() ? Boolean.valueOf(d.flag()) : null));
  }

  private static Object duration(Duration time) {
    return all(time.getSeconds(), time.getNano());
  }

  @SuppressWarnings("NarrowCalculation")
  private static Object ints(int a, int b) {
    int counted = a;
    counted++;
    return all(
        all(a + b, a - b, a * b, a * 31, -a, counted, b == 0 ? null : all(a / b, a % b)),
        all(a & b, a | b, a ^ b, a << b, a >> b, a >>> b),
        // JavaScript has a negative zero, which an int must never turn into.
        all((double) (a * 0), (double) -a, (double) (a % 2), (double) (a / 7)));
  }

  private static Object longs(long a, long b, int by) {
    return all(
        all(a + b, a - b, a * b, -a, b == 0 ? null : all(a / b, a % b)),
        all(a & b, a | b, a ^ b, a << by, a >> by, a >>> by));
  }

  private static Object doubles(double a, double b) {
    return all(a + b, a - b, a * b, a / b, a % b, -a, a + 0.0, a * 0.0, 0.0 - a);
  }

  private static Object compare(int a, int b) {
    return all(a < b, a <= b, a == b, a != b, a >= b, a > b);
  }

  private static Object compare(long a, long b) {
    return all(a < b, a <= b, a == b, a != b, a >= b, a > b);
  }

  private static Object compare(double a, double b) {
    return all(a < b, a <= b, a == b, a != b, a >= b, a > b);
  }

  /** These are how code refuses NaN. No two are alike, so that TeaVM shares nothing among them. */
  private static Object deny(double a, double b) {
    return all(!(a < b), !(a <= 1), !(b >= 0), !(b > a));
  }

  /** TeaVM compares the pair once, and keeps the answer for the second test. */
  private static Object order(double a, double b) {
    if (a > b) {
      return "more";
    }
    return a == b ? "same" : "less or unordered";
  }

  private static Object cast(int a) {
    return all((int) (byte) a, (int) (char) a, (int) (short) a, (long) a, (double) a);
  }

  private static Object cast(long a) {
    return all((int) a, (double) a);
  }

  private static Object math(int a, int b) {
    return all(Math.min(a, b), Math.max(a, b), Math.abs(a));
  }

  private static Object math(long a, long b) {
    return all(Math.min(a, b), Math.max(a, b), Math.abs(a));
  }

  private static Object math(double a, double b) {
    return all(Math.min(a, b), Math.max(a, b), Math.abs(a), Math.floor(a), Math.ceil(a));
  }

  private static boolean isFraction(double value) {
    return value >= 0 && value < 1;
  }

  private static Object unbox(Number a, Number b) {
    return all(a.intValue(), a.longValue(), a.doubleValue(), a.equals(b), a.hashCode());
  }

  private static Object unbox(Boolean flag) {
    return all(Boolean.TRUE.equals(flag), Boolean.FALSE.equals(flag), flag != null && flag);
  }
}
