package dev.tabbaton.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BufferedFileTest {
  @Test
  void anyMixOfReadsAndWritesGivesWhatAPlainFileGives() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      Memory plain = new Memory();
      Memory behind = new Memory();
      SyncFile buffered = new BufferedFile(behind, () -> {});
      plain.truncate(400_000);
      buffered.truncate(400_000);
      for (int run = 0; run < 40; run++) {
        boolean writing = random.nextBoolean();
        int at = random.nextInt(300_000);
        for (int left = random.nextInt(16); left > 0; left--) {
          byte[] expected = new byte[1 + random.nextInt(6_000)];
          byte[] actual = new byte[expected.length];
          if (writing) {
            random.nextBytes(expected);
            plain.write(expected, 0, expected.length, at);
            buffered.write(expected, 0, expected.length, at);
          } else {
            plain.read(expected, 0, expected.length, at);
            buffered.read(actual, 0, actual.length, at);
            assertThat(Arrays.mismatch(actual, expected)).as("seed %d", seed).isEqualTo(-1);
          }
          at += expected.length;
        }
      }
      buffered.flush();
      assertThat(Arrays.mismatch(behind.bytes, plain.bytes)).as("seed %d", seed).isEqualTo(-1);
    }
  }

  private static final class Memory implements SyncFile {
    byte[] bytes = new byte[0];

    @Override
    public long size() {
      return bytes.length;
    }

    @Override
    public int read(byte[] into, int offset, int length, long at) {
      int count = Math.min(length, bytes.length - (int) at);
      System.arraycopy(bytes, (int) at, into, offset, count);
      return count;
    }

    @Override
    public int write(byte[] from, int offset, int length, long at) {
      System.arraycopy(from, offset, bytes, (int) at, length);
      return length;
    }

    @Override
    public void truncate(long size) {
      bytes = Arrays.copyOf(bytes, (int) size);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
