package dev.tabbaton.internal.sql.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeltaTest {
  private static byte[] bytes(List<String> rows) {
    return String.join("", rows).getBytes(UTF_8);
  }

  @Test
  void rowsThatChangeMoveComeOrGoCostLittleMoreThanThemselves() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      String filler = "x".repeat(random.nextInt(3) * 100);
      List<String> rows = new ArrayList<>();
      for (int i = 0; i < 2_000; i++) {
        rows.add(filler + i + "\u00e9" + random.nextInt(1000));
      }
      byte[] old = bytes(rows);
      int edits = random.nextInt(5);
      for (int i = 0; i < edits; i++) {
        String row = random.nextBoolean() ? rows.remove(random.nextInt(rows.size())) : "new " + i;
        rows.add(random.nextInt(rows.size() + 1), random.nextBoolean() ? row : "");
      }

      byte[] delta = Delta.between(old, bytes(rows));

      assertThat(Delta.apply(old, delta)).as("seed %d", seed).isEqualTo(bytes(rows));
      assertThat(delta.length).as("seed %d", seed).isLessThan(200 + edits * 500);
    }
  }

  @Test
  void aChangeAmongRowsThatLookAlikeIsSmallToo() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      List<String> rows = new ArrayList<>();
      for (int i = 0; i < 50_000; i++) {
        rows.add(random.nextBoolean() ? "done    " : "not done");
      }
      byte[] old = bytes(rows);
      switch (seed % 3) {
        case 0 -> rows.remove(random.nextInt(rows.size()));
        case 1 -> rows.add(random.nextInt(rows.size()), "done    ");
        default -> random.ints(5, 0, rows.size()).forEach(row -> rows.set(row, "not done"));
      }

      byte[] delta = Delta.between(old, bytes(rows));

      assertThat(Delta.apply(old, delta)).as("seed %d", seed).isEqualTo(bytes(rows));
      assertThat(delta.length).as("seed %d", seed).isLessThan(300);
    }
  }

  @Test
  void anyTwoArraysGiveADeltaThatIsRightOrNone() {
    int made = 0;
    for (int seed = 0; seed < 2_000; seed++) {
      Random random = new Random(seed);
      byte[][] both = {new byte[random.nextInt(400)], new byte[random.nextInt(400)]};
      for (byte[] bytes : both) {
        for (int marks = random.nextInt(1 + bytes.length / (1 + random.nextInt(100)));
            marks > 0;
            marks--) {
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
      }

      byte[] delta = Delta.between(both[0], both[1]);

      if (delta != null) {
        made++;
        assertThat(Delta.apply(both[0], delta)).as("seed %d", seed).isEqualTo(both[1]);
      }
    }
    assertThat(made).isBetween(200, 1_900);
  }
}
