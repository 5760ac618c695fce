package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trap;
import java.util.List;
import java.util.stream.Stream;

/** What a call's outcome is when a tab goes at the worst moment. */
class ExactlyOnceTest {
  @Simulate(seeds = 40)
  void anIncrementCountsOnceWhereverItsOwnerDies(Origin origin) {
    App caller = App.start(origin, options -> DatabaseOptions.of(null));
    App next = App.open(origin);
    long count = 0;
    for (Point point :
        List.of(Point.DELIVERY, Point.WRITE, Point.FLUSH, Point.FLUSHED, Point.POST)) {
      App owner = next;
      next = App.open(origin);
      Trap trap = origin.at(point).in(owner.tab()).inWorker().run(owner.tab()::crash);

      assertThat(caller.scalar(App.INCREMENT)).as(point.name()).isEqualTo(++count);
      assertThat(trap.hasFired()).isTrue();
      assertThat(next.scalar("SELECT n FROM counter")).isEqualTo(count);
    }
  }

  @Simulate(seeds = 20)
  void aScriptWithATemporaryTableAndAVacuumCountsOnceWhereverItsOwnerDies(Origin origin) {
    String script =
        "PRAGMA synchronous = OFF; CREATE TEMP TABLE step AS SELECT 1 AS n;"
            + " UPDATE counter SET n = n + (SELECT n FROM step); VACUUM";
    App caller = App.start(origin, options -> DatabaseOptions.of(null));
    App next = App.open(origin);
    long count = 0;
    for (Point point : List.of(Point.WRITE, Point.FLUSH, Point.FLUSHED, Point.POST)) {
      App owner = next;
      next = App.open(origin);
      origin.await(caller.db().exec(script));
      // This may strike in the VACUUM that is owed, or else in the next script.
      Trap trap = origin.at(point).in(owner.tab()).inWorker().run(owner.tab()::crash);

      origin.await(caller.db().exec(script));

      count += 2;
      assertThat(trap.hasFired()).isTrue();
      assertThat(next.scalar("SELECT n FROM counter")).as(point.name()).isEqualTo(count);
    }
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(seeds = 20)
  void anAnswerFromAReceiptSurvivesAPowerLoss(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.at(Point.FLUSH).in(a.tab()).run(a.tab()::crash);
    origin.await(b.insert("acknowledged"));

    origin.world().powerLoss();

    assertThat(App.open(origin).rows()).containsExactly("acknowledged");
  }

  @Simulate(seeds = 40)
  void aWriteSurvivesAPowerLossThoughTheDatabasesCreatorDiedBeforeItsFlush(Origin origin) {
    App creator = App.start(origin);
    Trap trap =
        origin
            .at(Point.FLUSH)
            .where(hit -> hit.subject().equals(App.MAIN))
            .after(Point.WRITE)
            .run(creator.tab()::crash);
    origin.runUntil(trap::hasFired);
    origin.await(App.open(origin).insert("acknowledged"));

    origin.world().powerLoss();

    assertThat(App.open(origin).rows()).containsExactly("acknowledged");
  }

  @Simulate(seeds = 30)
  void callsSentAgainKeepTheirResultsAndSeeNoLaterWrite(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.await(b.insert("taken"));
    Trap crash = a.crashBeforeReplying();

    Promise<Result> before = b.db().run("SELECT n FROM counter");
    Promise<Result> clash = b.insert("taken");
    Promise<Result> first = b.db().run(App.INCREMENT);
    Promise<Result> between = b.db().run("SELECT n FROM counter");
    Promise<Result> removal = b.db().run("DELETE FROM t");
    Promise<Result> second = b.db().run(App.INCREMENT);

    assertThat(Stream.of(before, first, between, second).map(call -> origin.await(call).scalar()))
        .containsExactly(0L, 1L, 1L, 2L);
    assertThat(b.failure(clash, Code.SQL).sqliteCode()).isEqualTo("SQLITE_CONSTRAINT_UNIQUE");
    assertThat(origin.await(removal).changes()).isOne();
    assertThat(crash.hasFired()).isTrue();
    assertThat(b.rows()).isEmpty();
  }

  @Simulate(seeds = 10)
  void aCallThatOneOwnerTimedOutIsNotRunByTheNextAfterALaterCall(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().setGhostTime(path -> 0);
    // The owner gets no further until the read's time is nearly up, and then dies with its news.
    origin.at(Point.FLUSHED).in(a.tab()).nth(2).run(a.tab()::crash);
    origin.at(Point.FLUSHED).in(a.tab()).handle(hit -> hit.context().spend(1_920));

    b.db().exec("CREATE TABLE slow (v)");
    Promise<Result> early = b.db().run(Sql.of("SELECT n FROM counter"), Wait.upTo(2_000));
    Promise<Result> late = b.db().run(App.INCREMENT);

    b.failure(early, Code.TIMEOUT);
    assertThat(origin.await(late).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 40, profiles = Profile.CHROMIUM)
  void aTabThatSleepsWithWritesInFlightBlocksNobodyAndRepeatsNothing(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App sleeper = origin.seed() % 2 == 0 ? a : b;
    App other = origin.seed() % 2 == 0 ? b : a;
    boolean cached = origin.seed() % 4 < 2;
    Trap sleep =
        origin
            .at(List.of(Point.DELIVERY, Point.WRITE, Point.FLUSHED).get((int) origin.seed() % 3))
            .inWorker()
            .run(
                () ->
                    origin.after(0, cached ? sleeper.tab()::navigateAway : sleeper.tab()::freeze));
    List<Promise<Result>> writes =
        Stream.generate(() -> sleeper.db().run(App.INCREMENT)).limit(5).toList();
    origin.runUntil(() -> sleep.hasFired() && !sleeper.tab().isActive());
    origin.runFor(20); // A message to its worker, while that lives, would evict a cached page.

    origin.runUntil(other.insert("meanwhile")::isSettled, 1_000);
    assertThat(sleeper.tab().isCached()).isEqualTo(cached);
    if (cached) {
      sleeper.tab().back();
    } else {
      sleeper.tab().resume();
    }

    assertThat(writes.stream().map(write -> origin.await(write).scalar()))
        .containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(other.scalar("SELECT n FROM counter")).isEqualTo(5L);
  }

  @Simulate(seeds = 10)
  void eachTabHasItsOwnChangesAndLastRowidAcrossAFailover(Origin origin) {
    String counters = "SELECT last_insert_rowid(), changes(), total_changes()";
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    b.run("INSERT INTO t (rowid, v) VALUES (70, 'b'), (71, 'bb')");
    c.run("INSERT INTO t (rowid, v) VALUES (500, 'c')");
    assertThat(App.open(origin).run(counters).rows()).containsExactly(List.of(0L, 0L, 0L));
    assertThat(b.run(counters).rows()).containsExactly(List.of(71L, 2L, 2L));

    a.tab().crash();

    assertThat(b.run(counters).rows()).containsExactly(List.of(71L, 2L, 2L));
    assertThat(c.run(counters).rows()).containsExactly(List.of(500L, 1L, 1L));
  }

  @Simulate(seeds = 10)
  void aWriteThatWaitedBehindItsOwnTabsTransactionHasTheLastRowidAfterAFailover(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    b.db().transaction(tx -> tx.run("INSERT INTO t (rowid, v) VALUES (1, 'inside')"));
    Promise<Result> behind = b.db().run("INSERT INTO t (rowid, v) VALUES (2, 'behind')");
    origin.await(behind);

    a.tab().crash();

    assertThat(b.scalar("SELECT last_insert_rowid()")).isEqualTo(2L);
  }

  @Simulate(seeds = 40)
  void aCallThatBringsDownWorkersIsGivenUpAndItsNeighboursAreNot(Origin origin) {
    App a = App.openFragile(origin);
    App b = App.openFragile(origin);

    Promise<Result> before = b.db().run(App.INCREMENT);
    Promise<Result> poison = b.db().run("SELECT crash()");
    Promise<Result> after = b.db().run(App.INCREMENT);

    BatonException error = b.failure(poison, Code.WORKER_FAILED);
    assertThat(error).hasMessageContaining("brought down two workers");
    assertThat(origin.await(before).scalar()).isEqualTo(1L);
    assertThat(origin.await(after).scalar()).isEqualTo(2L);
    assertThat(a.scalar(App.INCREMENT)).isEqualTo(3L);
    assertThat(origin.now()).isLessThan(1_000);
  }

  @Simulate(seeds = 10)
  void atTheQuotaAWriteFailsAloneAndReadsGoOnEvenAfterAFailover(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.await(b.insert("kept"));
    origin.disk().setQuota(origin.disk().usage() + 60_000);

    Promise<Result> large = b.insert(new byte[200_000]);
    Promise<Result> small = b.insert("fits");

    assertThat(b.failure(large, Code.QUOTA).applied()).isEqualTo(Applied.NO);
    origin.await(small);
    origin.disk().setQuota(origin.disk().usage());
    a.tab().crash();
    assertThat(b.rows()).containsExactly("kept", "fits");
  }

  @Simulate(seeds = 10)
  void aShortWriteIsCompletedOrRefused(Origin origin) {
    App a = App.open(origin);
    origin.disk().shortenWrites(1);
    Promise<Result> write = a.insert("x".repeat(20_000));
    origin.runUntil(write::isSettled);
    int[] acknowledged = {0};
    write.listen(result -> acknowledged[0]++, error -> a.failure(write, Code.QUOTA));

    origin.world().powerLoss();

    assertThat(App.open(origin).rows()).hasSize(acknowledged[0]);
  }

  @Simulate(seeds = 10)
  void closeLetsTheCallsAlreadyMadeFinishAndRefusesLaterOnes(Origin origin) {
    App a = App.start(origin);
    Promise<Result> made = a.insert("made");
    Promise<Void> closed = a.db().close();

    assertThat(a.failure(a.insert("late"), Code.CLOSED).applied()).isEqualTo(Applied.NO);
    origin.await(closed);
    assertThat(origin.await(made).changes()).isOne();
    assertThat(App.open(origin).rows()).containsExactly("made");
  }
}
