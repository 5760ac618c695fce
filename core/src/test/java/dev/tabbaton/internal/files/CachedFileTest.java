package dev.tabbaton.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CachedFileTest {
  private static final int SIZE = 600_000;

  /** Does the same to both, and compares what they read. */
  private static void exercise(Random random, SyncFile tested, Memory plain) {
    int at = random.nextInt(SIZE);
    if (random.nextInt(30) == 0) {
      tested.truncate(at);
      plain.truncate(at);
      return;
    }
    boolean writing = random.nextBoolean();
    for (int left = random.nextInt(16); left > 0; left--) {
      byte[] expected = new byte[1 + random.nextInt(random.nextInt(8) == 0 ? 300_000 : 6_000)];
      byte[] actual = new byte[expected.length];
      if (writing) {
        random.nextBytes(expected);
        plain.write(expected, 0, expected.length, at);
        tested.write(expected, 0, expected.length, at);
      } else {
        assertThat(tested.read(actual, 0, actual.length, at))
            .isEqualTo(plain.read(expected, 0, expected.length, at));
        assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
      }
      at += expected.length + (random.nextBoolean() ? random.nextInt(9_000) : 0);
    }
    assertThat(tested.size()).isEqualTo(plain.size());
  }

  @Test
  void filesThatShareASmallCacheGiveWhatPlainFilesGive() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      BlockCache cache = new BlockCache(BlockCache.BLOCK << random.nextInt(7), () -> {});
      List<Memory> plain = List.of(new Memory(), new Memory());
      List<Memory> behind = List.of(new Memory(), new Memory());
      List<SyncFile> cached =
          List.of(
              new CachedFile(cache, behind.get(0), false),
              new CachedFile(cache, behind.get(1), true));
      for (int run = 0; run < 80; run++) {
        int which = random.nextInt(2);
        exercise(random, cached.get(which), plain.get(which));
        if (random.nextInt(10) == 0) {
          cached.get(which).flush();
          assertThat(Arrays.mismatch(behind.get(which).bytes, plain.get(which).bytes))
              .as("seed %d", seed)
              .isEqualTo(-1);
          assertThat(which == 1 || behind.get(0).written.equals(plain.get(0).written))
              .as("no other byte is written")
              .isTrue();
        }
      }
    }
  }

  @Test
  void whatCouldNotBeWrittenIsStillReadAndIsWrittenLaterUnlessItIsDiscarded() {
    Memory behind = new Memory();
    CachedFile cached = new CachedFile(new BlockCache(1 << 20, () -> {}), behind, false);
    byte[] read = new byte[1];
    behind.room = 0;
    cached.write(new byte[] {7}, 0, 1, 0);

    assertThatThrownBy(cached::flush).isInstanceOf(BatonException.class);
    cached.read(read, 0, 1, 0);
    assertThat(read).containsExactly(7);

    behind.room = SIZE;
    cached.flush();
    cached.write(new byte[] {8, 8}, 0, 2, 0);
    cached.discard();
    cached.flush();
    cached.read(read, 0, 1, 0);
    assertThat(behind.bytes).containsExactly(7).isEqualTo(read);
  }

  @Test
  void pagesThatFollowOnTakeFewWrites() {
    Memory behind = new Memory();
    SyncFile cached = new CachedFile(new BlockCache(8 << 20, () -> {}), behind, true);
    for (int frame = 0; frame < 2_000; frame++) {
      cached.write(new byte[24], 0, 24, frame * 4120L);
      cached.write(new byte[4096], 0, 4096, frame * 4120L + 24);
    }
    cached.flush();

    assertThat(behind.writes).isLessThan(20);
  }

  @Test
  void temporaryFilesShareOneWhetherOrNotItHasRoomAndLeaveItEmpty() {
    for (int seed = 0; seed < 6; seed++) {
      Random random = new Random(seed);
      Memory disk = new Memory();
      disk.room = seed << 20;
      Scratch scratch = new Scratch(disk, () -> {});
      List<SyncFile> files = List.of(scratch.open(), scratch.open());
      List<byte[]> contents = List.of(new byte[6_000_000], new byte[7_000_000]);
      for (int which = 0; which < 2; which++) {
        random.nextBytes(contents.get(which));
        files.get(which).write(contents.get(which), 0, contents.get(which).length, 0);
      }
      assertThat(disk.size()).isEqualTo(disk.room);

      for (int which = 0; which < 2; which++) {
        byte[] read = new byte[contents.get(which).length];
        files.get(which).read(read, 0, read.length, 0);
        assertThat(Arrays.mismatch(read, contents.get(which))).isEqualTo(-1);
        files.get(which).close();
      }
      assertThat(disk.size()).isZero();
    }
  }

  private static final class Memory implements SyncFile {
    final BitSet written = new BitSet();
    byte[] bytes = new byte[0];
    int room = Integer.MAX_VALUE;
    int writes;

    @Override
    public long size() {
      return bytes.length;
    }

    @Override
    public int read(byte[] into, int offset, int length, long at) {
      int count = Math.max(0, Math.min(length, bytes.length - (int) at));
      System.arraycopy(bytes, Math.min(bytes.length, (int) at), into, offset, count);
      return count;
    }

    @Override
    public int write(byte[] from, int offset, int length, long at) {
      if (at + length > size()) {
        truncate(at + length);
      }
      System.arraycopy(from, offset, bytes, (int) at, length);
      written.set((int) at, (int) at + length);
      writes++;
      return length;
    }

    @Override
    public void truncate(long size) {
      if (size > room) {
        throw StorageErrors.quota("file");
      }
      written.clear((int) size, Integer.MAX_VALUE);
      bytes = Arrays.copyOf(bytes, (int) size);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
