package dev.tabbaton.jdk;

/**
 * A probe's inputs. They follow from the seed alone, lean towards the edges, and are noted in the
 * log so that a difference can be read without a debugger.
 */
final class Dice {
  private static final int[] INTS = {
    0, 1, -1, 127, 128, -129, 255, 65_535, 65_536, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE
  };
  private static final long[] LONGS = {
    0, 1, -1, 1L << 31, 1L << 32, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE
  };
  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    0.5,
    -0.5,
    0x1p31,
    -0x1p31 - 1,
    0x1p53,
    0x1p63,
    -0x1p63,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  /** Few enough that searches find something. Some are special in a pattern, or half a pair. */
  private static final String CHARS = "aaabbbAB  $&\\.\0\n\u00e9\ufeff\uffff\ud83d\ude00";

  private final StringBuilder log = new StringBuilder();
  private int state;

  Dice(int seed) {
    state = seed * 0x9E3779B9 | 1;
  }

  /** Adds the value to the log, and gives it back. */
  <T> T note(T value) {
    log.append(Show.of(value)).append(' ');
    return value;
  }

  /** What has been noted since the last call. */
  String takeLog() {
    String taken = log.toString();
    log.setLength(0);
    return taken;
  }

  /** The one draw that is not noted. */
  int below(int bound) {
    return (next() >>> 1) % bound;
  }

  int between(int least, int most) {
    return note(least + below(most - least + 1));
  }

  /** A place in something of this length, or one just outside it. */
  int index(int length) {
    return between(-1, length + 1);
  }

  boolean flag() {
    return note(below(2) == 0);
  }

  int anInt() {
    return note(below(3) == 0 ? INTS[below(INTS.length)] : next() >> below(32));
  }

  long aLong() {
    return note(below(3) == 0 ? LONGS[below(LONGS.length)] : bits() >> below(64));
  }

  double aDouble() {
    return note(
        switch (below(4)) {
          case 0 -> Double.longBitsToDouble(bits());
          case 1 -> (double) (bits() >> below(64)) / 4;
          default -> DOUBLES[below(DOUBLES.length)];
        });
  }

  char aChar() {
    return note(CHARS.charAt(below(CHARS.length())));
  }

  /** Mostly short, and now and then longer than the buffers that TeaVM starts with. */
  String text() {
    return textUpTo(below(10) == 0 ? 40 : 8);
  }

  String textUpTo(int length) {
    char[] chars = new char[below(length + 1)];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = CHARS.charAt(below(CHARS.length()));
    }
    return note(new String(chars));
  }

  byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) next();
    }
    return note(bytes);
  }

  private long bits() {
    return ((long) next() << 32) ^ next();
  }

  private int next() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  }
}
