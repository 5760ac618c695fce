package dev.tabbaton.jdk;

import static dev.tabbaton.jdk.Probes.all;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.zip.CRC32;

/** Arrays, and what reads and writes bytes in them. */
final class ByteProbes {
  private static final int SIZE = 12;

  private ByteProbes() {}

  static void addTo(Probes p) {
    p.add("arrays of each type", ByteProbes::store);
    p.add("Arrays.copyOf", d -> Arrays.copyOf(d.bytes(4), d.between(0, 8)));
    p.add(
        "Arrays.copyOfRange",
        d -> Arrays.copyOfRange(d.bytes(4), d.between(0, 2), d.between(2, 6)));
    p.add("Arrays.equals", d -> Arrays.equals(fewBytes(d), fewBytes(d)));
    p.add("Arrays.fill", ByteProbes::fill);
    p.add("System.arraycopy of bytes", d -> copy(d, d.bytes(SIZE), d.bytes(SIZE)));
    p.add("System.arraycopy of objects", d -> copy(d, Items.array(d, SIZE), new Object[SIZE]));
    p.add("CRC32", ByteProbes::checksum);
    buffer(p, "getInt", (buffer, d) -> buffer.getInt(d.index(SIZE)));
    buffer(p, "getLong", (buffer, d) -> buffer.getLong(d.index(SIZE)));
    buffer(p, "getDouble", (buffer, d) -> buffer.getDouble(d.index(SIZE)));
    buffer(p, "putInt", (buffer, d) -> buffer.putInt(d.index(SIZE), d.anInt()).getInt(0));
    buffer(p, "putLong", (buffer, d) -> buffer.putLong(d.index(SIZE), d.aLong()).getInt(0));
    buffer(p, "putDouble", (buffer, d) -> buffer.putDouble(d.index(SIZE), number(d)).getInt(0));
  }

  /** The buffer and its array must each see what is written to the other. */
  private static void buffer(Probes p, String name, BiFunction<ByteBuffer, Dice, Object> call) {
    p.add(
        "ByteBuffer." + name,
        d -> {
          byte[] bytes = d.bytes(SIZE);
          ByteBuffer buffer = ByteBuffer.wrap(bytes);
          bytes[d.between(0, SIZE - 1)] = 7;
          ByteBuffer ordered = d.flag() ? buffer : buffer.order(ByteOrder.LITTLE_ENDIAN);
          try {
            return all(call.apply(ordered, d), bytes);
          } catch (RuntimeException outOfBounds) {
            // TeaVM refuses the same places, but with other classes of exception.
            return all("refused", bytes);
          }
        });
  }

  /** Neither language says which bits a NaN is written with. */
  private static double number(Dice d) {
    double number = d.aDouble();
    return Double.isNaN(number) ? 0 : number;
  }

  private static Object store(Dice d) {
    byte[] bytes = d.bytes(3);
    char[] chars = new char[3];
    int[] ints = new int[3];
    long[] longs = new long[3];
    double[] doubles = new double[3];
    boolean[] flags = new boolean[3];
    String[] texts = new String[3];
    byte[] bytesBefore = bytes.clone();
    String[] textsBefore = texts.clone();
    int to = d.between(0, 2);
    bytes[to] = (byte) d.anInt();
    chars[to] = d.aChar();
    ints[to] = d.anInt();
    longs[to] = d.aLong();
    doubles[to] = d.aDouble();
    flags[to] = d.flag();
    texts[to] = d.text();
    int at = d.between(0, 2);
    return all(
        all((int) bytes[at], chars[at], ints[at], longs[at], doubles[at], flags[at], texts[at]),
        all(bytesBefore, textsBefore, texts.length));
  }

  private static byte[] fewBytes(Dice d) {
    byte[] bytes = new byte[d.between(1, 2)];
    bytes[d.below(bytes.length)] = (byte) d.between(-1, 0);
    return d.below(5) == 0 ? null : d.note(bytes);
  }

  private static Object fill(Dice d) {
    byte[] bytes = d.bytes(SIZE);
    Arrays.fill(bytes, d.between(0, SIZE), d.between(0, SIZE), (byte) d.anInt());
    return bytes;
  }

  /** Half of the copies are within one array, where the two ranges may overlap. */
  private static Object copy(Dice d, Object from, Object other) {
    Object to = d.flag() ? from : other;
    System.arraycopy(from, d.index(SIZE / 2), to, d.index(SIZE / 2), d.index(SIZE / 2));
    return to;
  }

  private static Object checksum(Dice d) {
    CRC32 sum = new CRC32();
    for (int parts = d.between(0, 3); parts > 0; parts--) {
      sum.update(d.bytes(2 * SIZE), d.between(0, SIZE), d.between(0, SIZE));
      d.note(sum.getValue());
    }
    return sum.getValue();
  }
}
