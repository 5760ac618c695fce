package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.platform.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Utf16ImportTest {
  @Test
  void aUtf16FileIsConvertedWhereverTheOwnerDies(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("wide.sqlite");
    try (var plain = DriverManager.getConnection("jdbc:sqlite:" + file);
        var statement = plain.createStatement()) {
      statement.executeUpdate("PRAGMA encoding = 'UTF-16be'; PRAGMA user_version = 1;");
      statement.executeUpdate("CREATE TABLE wide (v UNIQUE); INSERT INTO wide VALUES ('a 名 😀')");
    }
    int deaths = 0;
    for (boolean died = true; died; deaths++) {
      try (Origin origin = new Origin(deaths)) {
        App owner = App.open(origin);
        App app = App.open(origin);
        Values values = app.db().values();
        Trap trap = origin.at(Point.WRITE).in(owner.tab());
        trap.nth(deaths + 1).run(owner.tab()::crash);

        var blob = values.join(List.of(values.bytes(Files.readAllBytes(file))));
        origin.await(app.db().importFile(blob, Wait.DEFAULT));

        died = trap.hasFired();
        assertThat(app.scalar("SELECT v FROM wide")).isEqualTo("a 名 😀");
        assertThat(app.scalar("PRAGMA encoding")).isEqualTo("UTF-8");
      }
    }
    assertThat(deaths).isGreaterThan(5);
  }
}
