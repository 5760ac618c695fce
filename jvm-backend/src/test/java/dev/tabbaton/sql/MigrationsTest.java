package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import java.util.List;

/** Tabs of different releases of an app. */
class MigrationsTest {
  private static final Migration TWO = Migration.script("INSERT INTO t VALUES ('two')");

  /** Two statements, with time between them for something to go wrong. */
  private static Migration slow(Origin origin, String value, Promise<Void> begun) {
    return tx ->
        tx.run("INSERT INTO t VALUES (?)", value)
            .then(
                inserted -> {
                  begun.resolve(null);
                  Promise<Void> later = new Promise<>();
                  origin.after(200, () -> later.resolve(null));
                  return later;
                })
            .then(later -> tx.run(App.INCREMENT));
  }

  @Simulate(seeds = 20)
  void aNewerTabMigratesOnceAndTakesOverAndOlderTabsAreOutdated(Origin origin) {
    App old = App.open(origin);
    App next = App.startWith(origin, TWO).ready();
    App late = App.start(origin);

    next.awaitStatus(Status.OWNER);
    for (App outdated : List.of(old, late)) {
      assertThat(outdated.failure(outdated.insert("old"), Code.OUTDATED))
          .hasMessageContaining("Reload");
      assertThat(outdated.db().status()).isEqualTo(Status.OUTDATED);
    }
    assertThat(next.rows()).containsExactly("two");
    origin.runFor(100);
    assertThat(origin.census().workers()).isOne();
  }

  @Simulate(seeds = 20)
  void aTabTwoVersionsAheadFinishesAlthoughItsFirstMigrationRetiresTheOwner(Origin origin) {
    App.open(origin);
    App next = App.startWith(origin, TWO, slow(origin, "three", new Promise<>())).ready();
    assertThat(next.rows()).containsExactly("two", "three");
  }

  @Simulate(seeds = 24)
  void aMigrationIsAppliedOnceWhateverHappensToTheOwner(Origin origin) {
    App owner = App.open(origin);
    Promise<Void> begun = new Promise<>();
    App next = App.startWith(origin, slow(origin, "two", begun));
    origin.await(begun);

    switch ((int) origin.seed() / 2 % 4) {
      case 0 -> owner.tab().crash();
      case 1 -> owner.db().close();
      case 2 -> origin.at(Point.WRITE).in(owner.tab()).run(owner.tab()::crash);
      default -> owner.crashBeforeReplying();
    }

    assertThat(next.ready().rows()).containsExactly("two");
    assertThat(next.scalar("SELECT n FROM counter")).isEqualTo(1L);
  }

  @Simulate(seeds = 6)
  void whenTheMigratingTabDiesTheOldTabCarriesOn(Origin origin) {
    App old = App.open(origin);
    Promise<Void> begun = new Promise<>();
    App next = App.startWith(origin, slow(origin, "two", begun));
    origin.await(begun);
    next.tab().crash();

    assertThat(old.rows()).isEmpty();
    assertThat(old.db().status()).isEqualTo(Status.OWNER);
  }

  @Simulate(seeds = 4)
  void aFailingMigrationNamesItsIndexAndLeavesTheOldSchemaAndTheOldTabs(Origin origin) {
    App old = App.open(origin);
    App next = App.startWith(origin, Migration.script("DROP TABLE t; DROP TABLE missing"));

    assertThat(next.failure(next.db().ready(), Code.SQL))
        .hasMessageContainingAll("Migration 1", "no such table: missing");
    origin.await(old.insert("still works"));
    assertThat(old.scalar("PRAGMA user_version")).isEqualTo(1L);
  }

  @Simulate(seeds = 2)
  void aTableRebuildCascadesNothingAndMustLeaveTheKeysWhole(Origin origin) {
    Migration children =
        Migration.script(
            "CREATE TABLE child (v REFERENCES t (v) ON DELETE CASCADE);"
                + "INSERT INTO t VALUES (1); INSERT INTO child VALUES (1)");
    Migration rebuild =
        Migration.script(
            "CREATE TABLE u (v UNIQUE, w); INSERT INTO u SELECT v, 0 FROM t;"
                + "DROP TABLE t; ALTER TABLE u RENAME TO t");
    App a = App.startWith(origin, children, rebuild).ready();
    App b = App.startWith(origin, children, rebuild, Migration.script("DELETE FROM t"));

    assertThat(b.failure(b.db().ready(), Code.SQL))
        .hasMessageContaining("child refers to a missing row");
    assertThat(a.scalar("SELECT count(*) FROM child")).isEqualTo(1L);
    a.run("DELETE FROM t");
    assertThat(a.scalar("SELECT count(*) FROM child")).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void readyWaitsForAMigrationHoweverLongItTakes(Origin origin) {
    Migration lengthy =
        tx -> {
          Promise<Void> later = new Promise<>();
          origin.after(90_000, () -> later.resolve(null));
          return later;
        };

    App app = App.startWith(origin, lengthy).ready();

    assertThat(app.scalar("PRAGMA user_version")).isEqualTo(2L);
  }

  @Simulate(seeds = 4)
  void aConnectionThatMissedItsDeadlineIsReadyOnceItWorks(Origin origin) {
    App a = App.open(origin);
    a.tab().suspend();
    App late = App.start(origin);
    late.failure(late.db().ready(), Code.TIMEOUT);

    a.tab().resume();
    late.awaitStatus(Status.FOLLOWER);

    origin.await(late.db().ready());
  }

  @Simulate(seeds = 10)
  void closeDoesNotWaitForAMigrationThatCannotBegin(Origin origin) {
    App old = App.start(origin, options -> options.withIdleLimit(Double.POSITIVE_INFINITY)).ready();
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = old.holdTransaction("held", go);
    App next = App.startWith(origin, TWO);
    origin.runFor(1_000);

    origin.runUntil(next.db().close()::isSettled, 1_000);

    go.resolve(null);
    origin.await(transaction);
    assertThat(old.rows()).containsExactly("held");
  }
}
