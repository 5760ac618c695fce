package dev.tabbaton.e2e.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.e2e.Scripts;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Tab;
import java.util.List;
import java.util.Map;

class DrizzleTest {
  private static final String PAGE =
      Scripts.bundle("import './e2e/src/test/fixtures/sqlite/drizzle.js'");
  private static final String NAMES = "SELECT group_concat(name, ' ' ORDER BY id) FROM people";
  private static final String RAN = "SELECT group_concat(tag, ' ' ORDER BY rowid) FROM ran";

  @Scenario
  void aQueryGivesTheSameAloneInATransactionAndInABatch(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    tab.eval("migrate(['first'])");
    Map<String, Object> ada = Map.of("id", 1L, "name", "Ada");
    Map<String, Object> pet = Map.of("id", 7L, "ownerId", 1L, "fed", true);

    Map.of(
            "on.select().from(people).innerJoin(pets, eq(pets.ownerId, people.id))",
                List.of(Map.of("people", ada, "pets", pet)),
            "on.query.people.findFirst({ with: { pets: true } })",
                Map.of("id", 1L, "name", "Ada", "pets", List.of(pet)),
            "on.query.people.findFirst({ where: eq(people.id, 9) })", "nothing",
            "on.update(pets).set({ fed: true }).returning()", List.of(pet),
            "on.update(pets).set({ fed: true })",
                Map.of(
                    "changes", 1L, "lastInsertRowid", 1L, "columns", List.of(), "rows", List.of()),
            "on.all(sql`SELECT * FROM people`)", List.of(ada),
            "on.get(sql`SELECT * FROM people`)", ada,
            "on.values(sql`SELECT id, id FROM people`)", List.of(List.of(1L, 1L)))
        .forEach(
            (query, expected) -> {
              tab.eval("void (globalThis.ask = (on) => %s)".formatted(query));
              for (String way :
                  List.of(
                      "await ask(orm)",
                      "await orm.transaction(async (tx) => ask(tx))",
                      "(await orm.batch([ask(orm)]))[0]")) {
                assertThat(tab.eval("(%s) ?? 'nothing'".formatted(way)))
                    .as(way + ": " + query)
                    .isEqualTo(expected);
              }
            });
    String endless =
        "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c) SELECT i FROM c";
    assertThat(tab.eval("orm.get(sql`%s`)".formatted(endless))).isEqualTo(Map.of("i", 1L));
    assertThat(tab.eval("orm.$count(people)")).isEqualTo(1L);
    assertThat(
            tab.eval(
                "orm.select().from(people).where(eq(people.id, sql.placeholder('id'))).prepare().get({ id: 1 })"))
        .isEqualTo(ada);
    assertThat(tab.eval("add('Ada').catch((error) => error.cause.sqliteCode)"))
        .isEqualTo("SQLITE_CONSTRAINT_UNIQUE");
  }

  @Scenario
  void transactionsAreIsolatedAndNest(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    tab.eval("migrate(['first'])");
    String undone =
        """
        orm.transaction(async (tx) => {
          await add('undone', tx);
          globalThis.outside = add('outside');
          await tx.transaction((inner) => add('undone too', inner));
          tx.rollback();
        })""";
    String nested =
        """
        orm.transaction(async (tx) => {
          await tx.transaction(async (middle) => {
            await add('middle', middle);
            await outcome(middle.transaction(async (inner) => {
              await inner.transaction((deepest) => add('deepest', deepest));
              await add('Ada', inner);
            }));
          });
          return Promise.all(['left', 'right'].map((name) => outcome(tx.transaction((side) => add(name, side)))));
        })""";

    assertThat(Sql.outcome(tab, undone)).contains("Rollback");
    assertThat(Sql.outcome(tab, "outside")).isEqualTo("ok");
    assertThat(tab.eval(nested).toString())
        .startsWith("[ok, MISUSE: This transaction has a nested one open.");
    assertThat(
            Sql.outcome(
                tab,
                "orm.batch(['half', 'Ada'].map((name) => orm.insert(people).values({ name })))"))
        .contains("UNIQUE");
    assertThat(Sql.print(tab, NAMES)).isEqualTo("Ada outside middle left");
  }

  @Scenario
  void twoTabsThatMigrateAtOnceRunEachScriptOnceAndAFailureLeavesNothing(SeleniumBrowser browser) {
    Tab first = browser.open(PAGE);
    Tab second = browser.open(PAGE);
    second.eval(
        "void (globalThis.ran = new Promise((go) => { (globalThis.gun = new BroadcastChannel('go')).onmessage = go; }).then(() => migrate(['first', 'rebuild'])))");

    first.eval("(new BroadcastChannel('go').postMessage(0), migrate(['first', 'rebuild']))");

    assertThat(Sql.outcome(second, "ran")).isEqualTo("ok");
    assertThat(Sql.outcome(second, "migrate(['first', 'rebuild', 'broken'])"))
        .startsWith("SQL SQLITE_ERROR: Migration \"broken\" failed: no such table");
    assertThat(Sql.outcome(second, "migrate(['first', 'rebuild', 'lost'])"))
        .startsWith("MISUSE")
        .contains("lost");
    assertThat(Sql.print(first, "SELECT count(*) FROM __drizzle_migrations")).isEqualTo("2");
    assertThat(Sql.print(first, NAMES)).isEqualTo("Ada");
    assertThat(Sql.print(first, "SELECT id FROM pets")).isEqualTo("7");
  }

  @Scenario
  void anEntryThatAMergeBringsInRunsOnceWhateverItsTimeAndPlace(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    tab.eval("migrateTo('a@200')");

    tab.eval("migrateTo('a@200', 'earlier@100')");
    tab.eval("migrateTo('a@200', 'earlier@100', 'equal@200')");
    tab.eval("migrateTo('first@50', 'ahead@200', 'a@200', 'earlier@100', 'equal@200')");
    tab.eval("migrateTo('first@50', 'ahead@200', 'a@200', 'earlier@100', 'equal@200')");

    assertThat(Sql.print(tab, RAN)).isEqualTo("a earlier equal first ahead");
  }

  @Scenario
  void whatDrizzlesMigratorRanIsNotRunAgainAndWhatItSkippedIsRun(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    String journal = "'a@200', 'twin@200', 'earlier@100', 'equal@200', 'b@300'";
    for (boolean hashing : List.of(false, true)) {
      tab.eval("migrateAsDrizzle(%s, 'a@200', 'twin@200')".formatted(hashing));
      tab.eval("migrateAsDrizzle(%s, %s)".formatted(hashing, journal));
      assertThat(Sql.print(tab, RAN)).isEqualTo("a twin b");

      tab.eval("migrateTo(%s, 'c@400')".formatted(journal));
      tab.eval("migrateAsDrizzle(%s, %s, 'c@400')".formatted(hashing, journal));

      assertThat(Sql.print(tab, RAN)).isEqualTo("a twin b earlier equal c");
      Sql.exec(tab, "DROP TABLE ran; DROP TABLE __drizzle_migrations");
    }
  }

  @Scenario
  void aHistoryThatWasGivenOtherTimesOrSquashedIsNotRunAgain(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    tab.eval("migrateTo('a@100', 'b@200', 'c@300')");

    tab.eval("migrateTo('a@100', 'b@150', 'c@300')");
    tab.eval("migrateTo('squashed@50', 'd@400')");
    tab.eval("migrateTo('squashed@50', 'd@400', 'merged@350')");

    assertThat(Sql.print(tab, RAN)).isEqualTo("a b c d merged");
  }

  @Scenario
  void aSkippedEntryWhoseChangesWereMadeAnotherWayFailsWithAdvice(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);
    tab.eval("migrateAsDrizzle(false, 'a@200')");
    Sql.exec(tab, "INSERT INTO ran VALUES ('skipped')");

    assertThat(Sql.outcome(tab, "migrateTo('a@200', 'skipped@100')"))
        .startsWith("SQL SQLITE_CONSTRAINT_UNIQUE: Migration \"skipped\" failed")
        .contains("IF NOT EXISTS");
  }

  @Scenario
  void aScriptThatTurnsForeignKeysOnDoesNotMakeTheNextOneCascade(SeleniumBrowser browser) {
    Tab tab = browser.open(PAGE);

    tab.eval("migrate(['first', 'rebuild', 'refill'])");

    assertThat(Sql.print(tab, "SELECT id FROM pets")).isEqualTo("7");
  }
}
