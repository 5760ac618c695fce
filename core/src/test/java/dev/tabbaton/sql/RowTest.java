package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
  private final Result result =
      new Result(
          List.of("名前", "big", "real", "blob", "none", "id", "id"),
          List.of(Arrays.asList("é", 1L << 40, 0.5, new byte[] {1}, null, 1L, 2L)),
          0,
          0);
  private final Row row = result.row(0);

  @Test
  void aGetterGivesItsType() {
    assertThat(result.map(each -> each.getString("名前"))).containsExactly("é");
    assertThat(row.getLong("big")).isEqualTo(1L << 40);
    assertThat(row.getDouble("big")).isEqualTo(0x1p40);
    assertThat(row.getBoolean("real")).isTrue();
    assertThat(row.getBytes("blob")).containsExactly(1);
    assertThat(List.of(row.isNull("none"), row.isNull("big"))).containsExactly(true, false);
  }

  @Test
  void aGetterNeverGuesses() {
    assertThatThrownBy(() -> row.getLong("none"))
        .hasMessage("The column \"none\" holds NULL, not an integer.");
    assertThatThrownBy(() -> row.getLong("real")).hasMessageContaining("a real number");
    assertThatThrownBy(() -> row.getString("blob")).hasMessageContaining("a blob, not text");
    assertThatThrownBy(() -> row.getInt("big")).hasMessageContaining("too large for an int");
    assertThatThrownBy(() -> row.get("id")).hasMessageContaining("Two columns");
    assertThatThrownBy(() -> row.get("name")).hasMessageContaining("The row has: 名前, big");
  }
}
