package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import java.util.ArrayList;
import java.util.List;

/** A script's {@code PRAGMA foreign_keys} holds for the statements that follow it. */
class ForeignKeysTest {
  private static final String FAMILY =
      """
      CREATE TABLE parent (id INTEGER PRIMARY KEY);
      CREATE TABLE child (id INTEGER PRIMARY KEY, parent REFERENCES parent ON DELETE CASCADE ON UPDATE CASCADE);
      CREATE TABLE toy (child REFERENCES child ON DELETE CASCADE);
      INSERT INTO parent VALUES (1), (2);
      INSERT INTO child VALUES (10, 1), (20, 2);
      INSERT INTO toy VALUES (10), (20);
      """;
  private static final String TOYS = "SELECT group_concat(child) FROM toy";

  /** As drizzle-kit writes two rebuilds, with keys turned on after the first. */
  private static final String TWO_REBUILDS =
      """
      PRAGMA foreign_keys=OFF;
      CREATE TABLE __new_parent (id INTEGER PRIMARY KEY, name);
      INSERT INTO __new_parent (id) SELECT id FROM parent;
      DROP TABLE parent;
      ALTER TABLE __new_parent RENAME TO parent;
      PRAGMA foreign_keys=ON;
      CREATE TABLE __new_child (id INTEGER PRIMARY KEY, parent REFERENCES parent ON DELETE CASCADE, name);
      INSERT INTO __new_child (id, parent) SELECT id, parent FROM child;
      DROP TABLE child;
      ALTER TABLE __new_child RENAME TO child;
      """;

  /** Runs the script on the family, as a migration on half of the seeds and in exec on the rest. */
  private static App after(Origin origin, String script) {
    if (origin.seed() % 4 < 2) {
      return App.startWith(origin, Migration.script(FAMILY), Migration.script(script)).ready();
    }
    App app = App.startWith(origin, Migration.script(FAMILY));
    origin.await(app.db().exec(script));
    return app;
  }

  @Simulate(seeds = 4)
  void aDeleteCascadesWhereTheScriptHasKeysOn(Origin origin) {
    App app =
        after(
            origin,
            "PRAGMA foreign_keys=ON; DELETE FROM parent WHERE id = 1; PRAGMA foreign_keys=OFF");

    assertThat(app.scalar(TOYS)).isEqualTo("20");
    app.failure(app.db().run("INSERT INTO toy VALUES (99)"), Code.SQL);
  }

  @Simulate(seeds = 4)
  void rebuildsKeepTheirChildrenAndADeleteAfterThemCascades(Origin origin) {
    App app = after(origin, TWO_REBUILDS + "DELETE FROM parent WHERE id = 2");

    assertThat(app.scalar(TOYS)).isEqualTo("10");
  }

  @Simulate(seeds = 4)
  void afterKeysAreBackOnAChildMayStillComeBeforeItsParent(Origin origin) {
    App app =
        after(
            origin,
            """
            PRAGMA foreign_keys=OFF; PRAGMA foreign_keys=ON;
            INSERT INTO child VALUES (30, 3); CREATE INDEX between_them ON toy (child); INSERT INTO parent VALUES (3);
            UPDATE parent SET id = 4 WHERE id = 3""");

    assertThat(app.scalar("SELECT parent FROM child WHERE id = 30")).isEqualTo(4L);
  }

  @Simulate(seeds = 2)
  void aScriptThatFailsAfterACascadeLeavesEverything(Origin origin) {
    App app = after(origin, "SELECT 1");

    app.failure(
        app.db().exec("DELETE FROM parent; PRAGMA foreign_keys=OFF; DELETE FROM nothing_there"),
        Code.SQL);
    app.failure(
        app.db().exec("PRAGMA foreign_keys=OFF; PRAGMA foreign_keys=ON; DROP TABLE parent"),
        Code.SQL);

    assertThat(app.scalar(TOYS)).isEqualTo("10,20");
    assertThat(app.scalar("PRAGMA foreign_keys")).isEqualTo(1L);
  }

  @Simulate(seeds = 4)
  void keysThatAreTurnedOnInsideTheScriptsOwnTransactionStayOffAsInSqlite(Origin origin) {
    String replace = "PRAGMA foreign_keys=ON; REPLACE INTO parent VALUES (1)";
    String script =
        "PRAGMA foreign_keys=OFF; BEGIN; %s; COMMIT; SAVEPOINT s; %s; RELEASE s;"
            .formatted(replace, replace);

    App app = after(origin, script + "PRAGMA foreign_keys=ON; DELETE FROM parent WHERE id = 2");

    assertThat(app.scalar(TOYS)).isEqualTo("10");
  }

  @Simulate(seeds = 4)
  void anUpsertBeforeADroppedTableIsNotTakenForARebuild(Origin origin) {
    App app =
        after(
            origin,
            """
            PRAGMA foreign_keys=OFF; CREATE TABLE other (a); PRAGMA foreign_keys=ON;
            INSERT INTO parent VALUES (1) ON CONFLICT DO UPDATE SET id = 5; DROP TABLE other
            """);

    assertThat(app.scalar("SELECT parent FROM child WHERE id = 10")).isEqualTo(5L);
  }

  @Simulate(seeds = 4)
  void aValueThatSqliteTakesForOffIsOff(Origin origin) {
    String script = "PRAGMA foreign_keys=%s; REPLACE INTO parent VALUES (1);";

    App app =
        after(origin, script.formatted("00") + script.formatted("-1") + script.formatted("of"));

    assertThat(app.scalar(TOYS)).isEqualTo("10,20");
  }

  @Simulate(seeds = 2)
  void aMigrationLooksOnlyAtTheKeysThatItMayHaveBroken(Origin origin) {
    List<Migration> migrations = new ArrayList<>();
    migrations.add(
        Migration.script(
            FAMILY
                + "CREATE TABLE other (a); INSERT INTO other VALUES (1);"
                + "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 100000) INSERT INTO toy SELECT 10 FROM c"));
    origin.await(App.startWith(origin, migrations.get(0)).ready().db().close());
    migrations.add(
        Migration.script(
            "ALTER TABLE toy ADD COLUMN name; CREATE TABLE more (toy REFERENCES toy)"));
    migrations.add(Migration.script("UPDATE other SET a = 2; ALTER TABLE other RENAME TO another"));
    double began = origin.now();

    App.startWith(origin, migrations.toArray(Migration[]::new)).ready();

    assertThat(origin.now() - began).isLessThan(200);
  }

  @Simulate(seeds = 12)
  void aMigrationThatBreaksAKeyFromEitherEndFails(Origin origin) {
    String script =
        List.of(
                "DELETE FROM Child WHERE id = 10",
                "UPDATE TOY SET child = 99",
                "DROP TABLE \"CHILD\"",
                "CREATE TABLE a (b); CREATE TRIGGER c AFTER INSERT ON a BEGIN DELETE FROM parent; END; INSERT INTO a VALUES (1)",
                "ALTER TABLE toy ADD COLUMN owner REFERENCES parent DEFAULT 99",
                "CREATE TABLE a (b);"
                    + "INSERT INTO a VALUES (1);".repeat(40)
                    + "DELETE FROM parent")
            .get((int) origin.seed() / 2);

    App app = App.startWith(origin, Migration.script(FAMILY), Migration.script(script));

    assertThat(app.failure(app.db().ready(), Code.SQL)).hasMessageContaining("FOREIGN KEY");
  }
}
