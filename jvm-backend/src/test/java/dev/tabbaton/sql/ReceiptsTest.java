package dev.tabbaton.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import java.util.ArrayList;
import java.util.List;

/** What receipts hold, and for how long. */
class ReceiptsTest {
  private static final String ROWS = "SELECT count(*) FROM sqlite_tab_baton_1 WHERE client <> ''";
  private static final double HOUR = 3_600_000;
  private static final double DAY = 24 * HOUR;
  private static final String LARGE_READ = "SELECT zeroblob(2000000), n FROM counter";

  private static boolean onDisk(Origin origin, String text) {
    return origin.disk().list(App.FOLDER).stream()
        .map(name -> origin.disk().file(App.FOLDER + "/" + name))
        .anyMatch(file -> file != null && new String(file.contents(), ISO_8859_1).contains(text));
  }

  /** Keeps the database in use, as only that makes receipts older. */
  private static void work(App app, int hours) {
    for (int hour = 0; hour < hours; hour++) {
      app.origin().runFor(HOUR);
      app.run("DELETE FROM t");
    }
  }

  /** Starts a write that is committed, and whose tab freezes before it hears so. */
  private static Promise<Result> sleepThroughReply(App app) {
    app.origin().at(Point.FLUSH).run(app.tab()::freeze);
    Promise<Result> write = app.db().run(Sql.of(App.INCREMENT), Wait.FOREVER);
    app.origin().runFor(100);
    return write;
  }

  @Simulate(seeds = 4)
  void aLargeReadCostsTheDiskNothingBeforeOrBetweenWrites(Origin origin) {
    App.open(origin);
    App b = App.open(origin);
    long before = origin.disk().usage();

    List<Promise<Result>> calls = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      calls.add(b.db().run(LARGE_READ));
      calls.add(b.db().run(App.INCREMENT));
    }

    assertThat(
            calls.stream()
                .map(call -> origin.await(call).rows().get(0))
                .map(row -> row.get(row.size() - 1)))
        .containsExactly(0L, 1L, 1L, 2L, 2L, 3L);
    assertThat(origin.disk().usage() - before).isLessThan(200_000);
  }

  @Simulate(seeds = 40)
  void aReadThatIsSentAgainSeesNoLaterWriteOfItsConnection(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.world().delayMessages(50);
    origin.at(Point.FLUSHED).in(a.tab()).nth(1 + origin.random().nextInt(2)).run(a.tab()::crash);

    Promise<Result> first = b.db().run(LARGE_READ);
    b.db().run(App.INCREMENT);
    Promise<Result> second = b.db().run(LARGE_READ);
    Promise<Result> small = b.db().run("SELECT n FROM counter");
    origin.await(b.db().run(App.INCREMENT));

    assertThat(origin.await(first).rows().get(0).get(1)).isEqualTo(0L);
    assertThat(origin.await(second).rows().get(0).get(1)).isEqualTo(1L);
    assertThat(origin.await(small).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void aTabThatNeverConfirmsItsReadHoldsUpOnlyItsOwnWrite(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.at(Point.POST).inWorker().in(a.tab()).run(b.tab()::suspend);
    b.db().run("SELECT n FROM counter");
    Promise<Result> held = b.db().run(App.INCREMENT);
    origin.runFor(100);

    assertThat(a.scalar(App.INCREMENT)).isEqualTo(1L);
    b.tab().resume();
    assertThat(origin.await(held).scalar()).isEqualTo(2L);
  }

  @Simulate(seeds = 10)
  void aValueThatWasReadAndDeletedIsGoneAfterVacuumInAnyTab(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.await(b.insert("first secret"));
    origin.await(b.insert("second secret"));

    b.db().run("SELECT v FROM t");
    b.db().run("DELETE FROM t WHERE rowid = 1");
    b.db().run("SELECT v FROM t");
    b.run("DELETE FROM t RETURNING v");
    (origin.seed() % 4 < 2 ? a : b).run("VACUUM");

    assertThat(onDisk(origin, "secret")).isFalse();
  }

  @Simulate(seeds = 10)
  void noOutcomeSurvivesTheClosingOfItsConnection(Origin origin) {
    List<App> apps = List.of(App.open(origin), App.open(origin));
    for (App app : apps) {
      app.run(
          "UPDATE counter SET n = n + 1 RETURNING 'sec' || 'ret', printf('%.9000c', 'x') || 'sec' || 'ret'");
    }
    assertThat(onDisk(origin, "secret")).isTrue();

    origin.await(apps.get(1).db().close());
    origin.runFor(100);
    assertThat(apps.get(0).scalar(ROWS)).isEqualTo(1L);
    origin.await(apps.get(0).db().close());

    assertThat(onDisk(origin, "secret")).isFalse();
    assertThat(App.open(origin).scalar(ROWS)).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void aConfirmedOutcomeIsErasedAtOnceThoughItsTabDoesNothingMore(Origin origin) {
    App a = App.open(origin);
    a.tab().hideForLong();
    a.run("UPDATE counter SET n = n + 1 RETURNING 'sec' || 'ret'");
    origin.runFor(50);
    a.tab().crash();

    App.open(origin).run("VACUUM");

    assertThat(onDisk(origin, "secret")).isFalse();
  }

  @Simulate(seeds = 10)
  void aWallClockThatWasFastFailsNoWriteAtALaterFailover(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    for (App writer : List.of(b, a)) {
      origin.world().shiftWallClock(2 * DAY);
      writer.run(App.INCREMENT);
    }
    origin.world().shiftWallClock(-4 * DAY);

    origin.at(Point.WRITE).in(a.tab()).run(a.tab()::crash);

    assertThat(b.scalar(App.INCREMENT)).isEqualTo(3L);
  }

  @Simulate(seeds = 2, profiles = Profile.CHROMIUM)
  void aSleepingTabKeepsItsReceiptsForADayOfUseWhateverTheWallClockSays(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    work(a, 30);
    Promise<Result> old = sleepThroughReply(b);
    origin.world().shiftWallClock(9 * DAY);
    work(a, 24);

    b.tab().resume();

    assertThat(origin.await(old).scalar()).isEqualTo(1L);
    assertThat(b.scalar("SELECT n FROM counter")).isEqualTo(1L);
  }

  @Simulate(seeds = 2, profiles = Profile.CHROMIUM)
  void aCallWhoseReceiptMayHaveBeenPrunedIsUnknownAndNotRunAgain(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Result> old = sleepThroughReply(b);
    work(a, 27);

    b.tab().resume();

    assertThat(b.failure(old, Code.OWNER_LOST).applied()).isEqualTo(Applied.UNKNOWN);
    assertThat(b.scalar("SELECT n FROM counter")).isEqualTo(1L);
  }

  @Simulate(seeds = 2)
  void receiptsStayFewAndThoseOfADeadTabAgeAcrossOwners(Origin origin) {
    List<App> apps = List.of(App.open(origin), App.open(origin), App.open(origin));
    for (int i = 0; i < 200; i++) {
      apps.get(i % 3).run(App.INCREMENT);
    }
    assertThat(apps.get(0).scalar(ROWS)).isEqualTo(3L);
    apps.forEach(app -> app.tab().crash());

    for (int visit = 0; visit < 60; visit++) {
      App app = App.open(origin);
      origin.runFor(HOUR / 2);
      app.run(App.INCREMENT);
      app.tab().crash();
    }

    assertThat((Long) App.open(origin).scalar(ROWS)).isBetween(50L, 56L);
  }
}
