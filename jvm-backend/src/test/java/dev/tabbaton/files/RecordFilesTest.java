package dev.tabbaton.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.internal.files.RecordFiles;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.SplittableRandom;

class RecordFilesTest {
  private static final String PATH = "folder/file";

  @Simulate(seeds = 40)
  void aFileReadsAsAnArrayDoesAndTheNextOwnerFindsItsLastStoredFlush(Origin origin) {
    SplittableRandom random = origin.random();
    Platform page = origin.open().platform();
    origin.await(page.stores().make("store"));
    // Some seeds reach past the first group of blocks that is read in one request.
    int span = origin.seed() % 8 == 0 ? 5 << 20 : 100_000;
    byte[] flushed = {};

    for (int owner = 0; owner < 4; owner++) {
      RecordFiles files =
          new RecordFiles(page, page.stores().open("store"), RecordFiles.LARGEST, path -> false);
      origin.await(files.load());
      SyncFile file = origin.await(files.open(PATH));
      byte[] model = flushed;
      for (int step = 0; step < 20; step++) {
        assertHolds(file, model);
        int at = random.nextBoolean() ? random.nextInt(span) : random.nextInt(5) << 14;
        switch (random.nextInt(8)) {
          case 0, 1 -> {
            file.truncate(at);
            model = Arrays.copyOf(model, at);
          }
          case 2, 3 -> {
            file.flush();
            flushed = model;
            origin.runFor(random.nextInt(2) * 100);
          }
          case 4 -> {
            origin.await(files.remove("folder"));
            assertThat(origin.await(files.list(""))).isEmpty();
            file = origin.await(files.open(PATH));
            assertThat(origin.await(files.list(""))).containsExactly("folder");
            model = flushed = new byte[0];
          }
          default -> {
            byte[] bytes = new byte[2 + random.nextInt(40_000)];
            if (random.nextInt(4) > 0) {
              random.nextBytes(bytes);
            }
            file.write(bytes, 1, bytes.length - 1, at);
            model = Arrays.copyOf(model, Math.max(model.length, at + bytes.length - 1));
            System.arraycopy(bytes, 1, model, at, bytes.length - 1);
          }
        }
      }
      origin.await(files.writer.store());
      files.writer.close();
    }
  }

  private static void assertHolds(SyncFile file, byte[] model) {
    byte[] read = new byte[model.length + 9];
    Arrays.fill(read, (byte) 7);
    assertThat(file.size()).isEqualTo(model.length);
    assertThat(file.read(read, 1, read.length - 1, 0)).isEqualTo(model.length);
    assertThat(Arrays.mismatch(read, 1, model.length + 1, model, 0, model.length)).isEqualTo(-1);
  }
}
