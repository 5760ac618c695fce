package dev.tabbaton.internal.sql.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Values;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class PackedTest {
  private static final List<Object> EDGES =
      List.of(
          0L,
          -1L,
          (1L << 31) - 1,
          1L << 31,
          -(1L << 31) - 1,
          (1L << 53) - 1,
          1L << 53,
          (1L << 53) + 1,
          -(1L << 53) - 1,
          Long.MIN_VALUE,
          Long.MAX_VALUE,
          1.0,
          -0.0,
          Double.MIN_VALUE,
          Double.NEGATIVE_INFINITY,
          "",
          "\0",
          "\uFEFF",
          ByteBuffer.allocate(0));

  /** Text as SQLite may hold it, which need not be well formed. */
  private record RawText(ByteBuffer bytes) {}

  static String text(SplittableRandom random, int longest) {
    StringBuilder text = new StringBuilder();
    for (int n = random.nextInt(longest); n > 0; n--) {
      int point = random.nextInt(List.of(0x80, 0x800, 0x10000, 0x110000).get(random.nextInt(4)));
      text.appendCodePoint(point >= 0xD800 && point <= 0xDFFF ? 'x' : point);
    }
    return text.toString();
  }

  private static Object cell(SplittableRandom random) {
    int longest = random.nextInt(20) == 0 ? 9_000 : 12;
    byte[] bytes = new byte[random.nextInt(longest)];
    random.nextBytes(bytes);
    return switch (random.nextInt(7)) {
      case 0 -> null;
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> random.nextDouble();
      case 3 -> text(random, longest);
      case 4 -> ByteBuffer.wrap(bytes);
      case 5 -> new RawText(ByteBuffer.wrap(bytes));
      default -> EDGES.get(random.nextInt(EDGES.size()));
    };
  }

  @Test
  void everyValueComesOutAsItWentInWhileOnePackerIsUsedOverAndOver() {
    Packer packer = new Packer();
    for (int seed = 0; seed < 1_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<Object> given = new ArrayList<>();
      packer.start();
      for (int results = random.nextInt(4); results > 0; results--) {
        int columns = 1 + random.nextInt(4);
        int rows = random.nextInt(8);
        long rowid = random.nextLong();
        given.addAll(List.of(results, rowid));
        packer.beginResult();
        for (int i = 0; i < columns; i++) {
          String name = text(random, 8);
          given.add(name);
          packer.name(name.getBytes(UTF_8));
        }
        for (int i = 0; i < rows * columns; i++) {
          Object cell = cell(random);
          given.add(cell instanceof RawText ? new String(bytesOf(cell), UTF_8) : cell);
          packer.row(rowOf(cell), 1);
        }
        packer.endResult(results, rowid, columns, columns, rows);
      }
      assertThat(unpack(packer.finish())).as("seed %d", seed).isEqualTo(given);
    }
  }

  @Test
  void aValuePastTheLimitIsRefusedBeforeItIsCopied() {
    SqlStatement huge =
        fake(
            SqlStatement.class,
            (name, arguments) -> name.equals("columnType") ? SqlStatement.BLOB : Packer.MAX_BYTES);
    Packer packer = new Packer();
    packer.start();
    packer.beginResult();
    assertThatThrownBy(() -> packer.row(huge, 1))
        .isInstanceOfSatisfying(
            BatonException.class, e -> assertThat(e.code()).isEqualTo(Code.TOO_LARGE));
  }

  private static List<Object> unpack(byte[] packed) {
    Values utf8 =
        fake(Values.class, (name, a) -> new String((byte[]) a[0], (int) a[1], (int) a[2], UTF_8));
    List<Object> found = new ArrayList<>();
    for (Unpacker from = new Unpacker(utf8, packed); from.nextResult(); ) {
      found.addAll(List.of(from.changes(), from.lastRowid()));
      for (int cells = from.names() + from.rows() * from.columns(); cells > 0; cells--) {
        found.add(
            switch (from.tag()) {
              case Packed.INT -> (long) from.int32();
              case Packed.WHOLE -> (long) from.float64();
              case Packed.LONG -> from.int64();
              case Packed.FLOAT -> from.float64();
              case Packed.TEXT -> from.text();
              case Packed.RAW_TEXT -> from.rawText();
              case Packed.BLOB -> ByteBuffer.wrap(from.blob());
              default -> null;
            });
      }
    }
    return found;
  }

  private static SqlStatement rowOf(Object cell) {
    return fake(
        SqlStatement.class,
        (name, arguments) ->
            switch (name) {
              case "columnType" -> typeOf(cell);
              case "columnLong" -> cell;
              case "columnDouble" -> ((Number) cell).doubleValue();
              case "columnSize" -> bytesOf(cell).length;
              default ->
                  ByteBuffer.wrap((byte[]) arguments[0]).put((int) arguments[1], bytesOf(cell));
            });
  }

  private static int typeOf(Object cell) {
    if (cell instanceof Number) {
      return cell instanceof Long ? SqlStatement.INTEGER : SqlStatement.FLOAT;
    }
    return cell == null
        ? SqlStatement.NULL
        : cell instanceof ByteBuffer ? SqlStatement.BLOB : SqlStatement.TEXT;
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
  private static byte[] bytesOf(Object cell) {
    return cell instanceof String text
        ? text.getBytes(UTF_8)
        : (cell instanceof RawText raw ? raw.bytes : (ByteBuffer) cell).array();
  }

  private static <T> T fake(Class<T> port, BiFunction<String, Object[], Object> answer) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> answer.apply(method.getName(), arguments)));
  }
}
