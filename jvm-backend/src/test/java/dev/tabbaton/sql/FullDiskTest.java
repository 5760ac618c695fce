package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;

/** A database that has used up the site's quota can still be read, exported and shrunk. */
class FullDiskTest {
  private static final String ROW = "INSERT INTO big VALUES (zeroblob(50000))";

  /** Gives an app whose database refuses one more row. */
  private static App fill(Origin origin, long quota) {
    origin.disk().setQuota(quota);
    App.open(origin);
    App app = App.open(origin);
    app.run("CREATE TABLE big (bytes)");
    Throwable[] refusal = {null};
    while (refusal[0] == null) {
      Promise<Result> insert = app.db().run(ROW);
      insert.listen(stored -> {}, error -> refusal[0] = error);
      origin.runUntil(insert::isSettled);
    }
    assertThat(app.failure(app.db().run(ROW), Code.QUOTA).applied()).isEqualTo(Applied.NO);
    return app;
  }

  @Simulate(seeds = 2)
  void itIsReadExportedAndEmptiedAndThenTakesRowsAgain(Origin origin) {
    App app = fill(origin, 2_000_000);
    long rows = (Long) app.scalar("SELECT count(*) FROM big");
    assertThat(rows).isGreaterThan(15);

    assertThat(origin.await(app.db().exportFile(Wait.DEFAULT)).size()).isGreaterThan(rows * 50_000);
    app.run("PRAGMA wal_checkpoint(TRUNCATE)");
    app.run("DELETE FROM big WHERE rowid = 1");
    app.run(ROW);
    app.run("DROP TABLE big");
    app.run("VACUUM");

    assertThat(origin.disk().usage()).isLessThan(300_000);
  }

  @Simulate(seeds = 2)
  void transactionsDeleteFromItAfterAFailoverAndUnderAQuotaThatHasFallen(Origin origin) {
    App app = fill(origin, 1_000_000);
    origin.disk().setQuota(1);
    origin.tabs().get(0).crash();

    for (int i = 0; i < 300; i++) {
      origin.await(app.db().transaction(tx -> tx.run(App.INCREMENT)));
    }
    origin.await(app.db().transaction(tx -> tx.run("DELETE FROM big")));

    assertThat(app.scalar("SELECT count(*) FROM big")).isEqualTo(0L);
  }

  @Simulate(seeds = 2)
  void vacuumShrinksItWithNoRoomForACopy(Origin origin) {
    App app = fill(origin, 12_000_000);
    app.run("DELETE FROM big WHERE rowid % 4 = 0");
    Object rows = app.scalar("SELECT count(*) FROM big");

    app.run("VACUUM");

    assertThat(origin.disk().usage()).isLessThan(10_200_000);
    assertThat(app.scalar("SELECT count(*) FROM big")).isEqualTo(rows);
    assertThat(app.scalar("PRAGMA integrity_check")).isEqualTo("ok");
  }

  @Simulate(seeds = 2)
  void aWriteThatIsRefusedKeepsNoneOfTheRoomThatItTook(Origin origin) {
    origin.disk().setQuota(3_000_000);
    App app = App.open(origin);

    app.failure(app.db().run("INSERT INTO t VALUES (zeroblob(1000000))"), Code.QUOTA);
    app.run("INSERT INTO t VALUES (zeroblob(200000))");
  }

  @Simulate(seeds = 2)
  void aFullTextIndexHasRoomForTheMergeThatADeletionSetsOff(Origin origin) {
    App app = App.open(origin);
    app.run("CREATE VIRTUAL TABLE words USING fts5(text)");
    for (int i = 0; i < 40; i++) {
      origin.disk().setQuota(100_000_000);
      app.run(
          "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 400)"
              + " INSERT INTO words SELECT replace(hex(randomblob(100)), 'A', ' ') FROM n");

      origin.disk().setQuota(1);

      app.run("DELETE FROM words WHERE rowid = (SELECT max(rowid) FROM words)");
      app.run("PRAGMA wal_checkpoint(TRUNCATE)");
    }
    app.run("DROP TABLE words");
  }

  @Simulate(seeds = 2)
  void anImportedDatabaseHasItsReserveBeforeItsFirstWrite(Origin origin) {
    App app = fill(origin, 2_000_000);
    origin.disk().setQuota(20_000_000);
    origin.await(
        app.db().importFile(origin.await(app.db().exportFile(Wait.DEFAULT)), Wait.DEFAULT));

    origin.disk().setQuota(1);

    app.run("DELETE FROM big WHERE rowid = 1");
    app.run("DROP TABLE big");
  }
}
