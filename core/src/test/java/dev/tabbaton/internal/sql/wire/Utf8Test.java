package dev.tabbaton.internal.sql.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class Utf8Test {
  /** The bytes at which UTF-8's rules change. */
  private static final int[] EDGES = {
    0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF,
    0xF0, 0xF1, 0xF4, 0xF5, 0xFF
  };

  @Test
  void itAgreesWithAStrictDecoderOnEveryFourEdgeBytesAndOnEachPartOfThem() {
    CharsetDecoder strict = UTF_8.newDecoder();
    byte[] bytes = new byte[4];
    for (int n = 0; n < Math.pow(EDGES.length, 4); n++) {
      for (int i = 0, rest = n; i < 4; i++, rest /= EDGES.length) {
        bytes[i] = (byte) EDGES[rest % EDGES.length];
      }
      for (int to = 1; to <= 4; to++) {
        int from = to == 3 ? n % 2 : 0;
        CharBuffer out = CharBuffer.allocate(4);
        boolean bad =
            strict.reset().decode(ByteBuffer.wrap(bytes, from, to - from), out, true).isError();
        if (Utf8.utf16Length(bytes, from, to) != (bad ? -1 : out.position())) {
          throw new AssertionError(Arrays.toString(bytes) + " from " + from + " to " + to);
        }
      }
    }
  }

  @Test
  void itMeasuresAnyWellFormedText() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 2_000; i++) {
      String text = PackedTest.text(random, 40);
      byte[] bytes = text.getBytes(UTF_8);
      assertThat(Utf8.utf16Length(bytes, 0, bytes.length)).as(text).isEqualTo(text.length());
    }
  }
}
