package dev.tabbaton.internal.sql.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RowChangesTest {
  /** Some of these have equal lengths, or join into equal text. */
  private static final List<Object> CELLS =
      List.of(
          0, 1, 0.5, "", "a", "b", "ab", "é", "日", "😀", "😀a", List.of(), List.of(1), List.of(2));

  @Test
  void eachRowIsAnEqualOldOneWhileAnyIsLeftAndOtherwiseFresh() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      RowChanges changes = new RowChanges();
      List<List<Object>> old = new ArrayList<>();
      changes.next(pack("x", old));
      for (int step = 0; step < 10; step++) {
        List<List<Object>> now = edit(old, random);
        RowChanges.Change change = changes.next(pack("x", now));

        List<List<Object>> fresh = new ArrayList<>();
        Set<Integer> used = new HashSet<>();
        for (int i = 0; i < now.size(); i++) {
          int source = change.sources()[i];
          if (source == RowChanges.FRESH) {
            fresh.add(now.get(i));
          } else {
            assertThat(old.get(source)).as("seed " + seed).isEqualTo(now.get(i));
            assertThat(used.add(source)).isTrue();
          }
        }
        for (List<Object> row : fresh) {
          assertThat(Collections.frequency(fresh, row))
              .isEqualTo(Collections.frequency(now, row) - Collections.frequency(old, row));
        }
        assertThat(change.fresh()).as("seed " + seed).isEqualTo(pack("x", fresh));
        old = now;
      }
    }
  }

  @Test
  void noRowIsKeptWhenAColumnIsRenamed() {
    RowChanges changes = new RowChanges();
    List<List<Object>> rows = List.of(List.of(1, "a"));
    changes.next(pack("x", rows));

    assertThat(changes.next(pack("y", rows)).sources()).isNull();
  }

  private static List<List<Object>> edit(List<List<Object>> old, Random random) {
    List<List<Object>> rows = new ArrayList<>(old);
    for (int edits = random.nextInt(12); edits > 0; edits--) {
      if (random.nextInt(3) == 0 && !rows.isEmpty()) {
        rows.remove(random.nextInt(rows.size()));
      } else {
        rows.add(
            random.nextInt(rows.size() + 1),
            List.of(
                CELLS.get(random.nextInt(CELLS.size())), CELLS.get(random.nextInt(CELLS.size()))));
      }
    }
    if (random.nextInt(5) == 0) {
      Collections.shuffle(rows, random);
    }
    return rows;
  }

  /** A list stands for a blob. */
  private static byte[] pack(String name, List<List<Object>> rows) {
    ByteBuffer out = Packed.view(new byte[1 << 14]);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    out.putInt(0).putInt(0).putInt(2).putInt(2).putInt(rows.size()).putLong(0);
    List<Object> cells = new ArrayList<>(List.of("名", name));
    rows.forEach(cells::addAll);
    for (Object cell : cells) {
      if (cell instanceof String string) {
        out.put((byte) Packed.TEXT).putInt(string.length());
        text.writeBytes(string.getBytes(UTF_8));
      } else if (cell instanceof List<?> blob) {
        out.put((byte) Packed.BLOB).putInt(blob.size());
        blob.forEach(each -> out.put(((Integer) each).byteValue()));
      } else if (cell instanceof Double number) {
        out.put((byte) Packed.FLOAT).putDouble(number);
      } else if (cell.equals(0)) {
        out.put((byte) Packed.NULL);
      } else {
        out.put((byte) Packed.INT).putInt((Integer) cell);
      }
    }
    out.putInt(0, out.position()).put(text.toByteArray());
    byte[] packed = new byte[out.position()];
    out.get(0, packed);
    return packed;
  }
}
