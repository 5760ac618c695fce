package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads go on beside whatever else is running, and long statements can be stopped. */
class ReadersTest {
  private static final String COUNT = "SELECT n FROM counter";

  /** A subquery that takes about this many virtual milliseconds. */
  static String work(int milliseconds) {
    return "(WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT %d) SELECT min(i) FROM c)"
        .formatted(milliseconds * 55);
  }

  private static String slowRead(int milliseconds) {
    return "SELECT " + work(milliseconds) + " * 0 + n FROM counter";
  }

  private static String slowIncrement(int milliseconds) {
    return "UPDATE counter SET n = n + " + work(milliseconds);
  }

  private static <T> Promise<T> underWay(Origin origin, Promise<T> call) {
    origin.runFor(30);
    assertThat(call.isSettled()).isFalse();
    return call;
  }

  private static Object soon(App app, String sql) {
    double began = app.origin().now();
    Object value = app.scalar(sql);
    assertThat(app.origin().now() - began).isLessThan(50);
    return value;
  }

  @Simulate(
      seeds = 12,
      profiles = {Profile.CHROMIUM, Profile.WEBKIT})
  void besideATransactionOtherTabsReadTheLastCommitAndItsOwnConnectionWaits(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    a.holdTransaction("held", go);
    Promise<Result> own = underWay(origin, a.db().run("SELECT count(*) FROM t"));

    assertThat(soon(b, "SELECT count(*) FROM t")).isEqualTo(0L);
    assertThat(soon(App.start(origin).ready(), "SELECT count(*) FROM t")).isEqualTo(0L);

    go.resolve(null);
    assertThat(origin.await(own).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void besideALongWriteOtherTabsReadAndNewOnesOpen(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Result> write = underWay(origin, a.db().run(slowIncrement(1_000)));
    Promise<Result> own = a.db().run(COUNT);

    assertThat(soon(b, COUNT)).isEqualTo(0L);
    assertThat(soon(App.open(origin), COUNT)).isEqualTo(0L);

    assertThat(write.isSettled()).isFalse();
    assertThat(origin.await(own).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void aLongReadKeepsItsViewIsPassedByItsTabsReadsAndHoldsUpOnlyItsTabsWrites(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Result> read = underWay(origin, a.db().run(slowRead(1_000)));

    assertThat(soon(b, App.INCREMENT)).isEqualTo(1L);
    assertThat(soon(a, COUNT)).isEqualTo(1L);
    Promise<Result> own = underWay(origin, a.db().run(App.INCREMENT));

    assertThat(origin.await(read).scalar()).isEqualTo(0L);
    assertThat(origin.await(own).scalar()).isEqualTo(2L);
  }

  @Simulate(seeds = 4)
  void howeverManyLongReadsThereAreAShortOneIsAnswered(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    List<Promise<Result>> reads =
        Stream.generate(() -> a.db().run(slowRead(200))).limit(12).toList();
    origin.runFor(100);

    assertThat(soon(b, COUNT)).isEqualTo(0L);

    assertThat(reads.stream().map(read -> origin.await(read).scalar())).containsOnly(0L);
  }

  @Simulate(seeds = 6)
  void aWatchOrALongReadThatHasToWaitHoldsUpNoShortReadAndOnlyTheReadHoldsUpAWrite(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    List<Object> seen = new ArrayList<>();
    Stream.generate(() -> a.db().run(slowRead(300)))
        .limit(7)
        .forEach(call -> underWay(origin, call));
    b.db().watch(Sql.of(COUNT), rows -> seen.add(rows.scalar()), seen::add);

    assertThat(origin.await(b.db().run(App.INCREMENT)).scalar()).isEqualTo(1L);
    Promise<Result> read = b.db().run(slowRead(50));
    assertThat(b.scalar(COUNT)).isEqualTo(1L);
    Promise<Result> write = b.db().run(App.INCREMENT);
    assertThat(seen).isEmpty();
    assertThat(read.isSettled()).isFalse();

    assertThat(origin.await(read).scalar()).isEqualTo(1L);
    assertThat(origin.await(write).scalar()).isEqualTo(2L);
    origin.runUntil(() -> seen.contains(2L), 5_000);
  }

  @Simulate(seeds = 24)
  void aSignalOrTheCallersDeathStopsAStatementAndUndoesItAlone(Origin origin) {
    App owner = App.open(origin);
    App caller = App.open(origin);
    Signal signal = new Signal();
    Wait wait = Wait.DEFAULT.with(signal);
    Sql endless = Sql.of(slowIncrement(1_000_000));
    Promise<Result> neighbour = owner.insert("kept");
    Promise<?> call =
        switch ((int) origin.seed() / 2 % 3) {
          case 0 -> caller.db().run(endless, wait);
          case 1 ->
              caller
                  .db()
                  .transaction(tx -> tx.run(App.INCREMENT).then(done -> tx.run(endless, wait)));
          default -> caller.db().run(Sql.of(slowRead(1_000_000)), wait);
        };
    origin.runFor(30 + origin.random().nextInt(200));
    assertThat(call.isSettled()).isFalse();

    if (origin.seed() < 12) {
      signal.abort(new RuntimeException("enough"));
    } else {
      caller.tab().crash();
    }

    assertThat(soon(owner, App.INCREMENT)).isEqualTo(1L);
    origin.await(neighbour);
    assertThat(soon(owner, "PRAGMA wal_checkpoint(TRUNCATE)")).isEqualTo(0L);
    assertThat(owner.rows()).containsExactly("kept");
  }

  @Simulate(seeds = 4, profiles = Profile.WEBKIT)
  void whereAStatementCannotPauseAScriptStillDoesBetweenTwo(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Signal signal = new Signal();
    underWay(
        origin, a.db().exec((slowIncrement(5) + ";").repeat(1_000), Wait.DEFAULT.with(signal)));
    assertThat(soon(b, COUNT)).isEqualTo(0L);

    signal.abort(new RuntimeException("enough"));

    assertThat(soon(b, App.INCREMENT)).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void aVacuumWaitsForALongReadAndShortOnesWaitForNeither(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    Promise<Result> read = underWay(origin, a.db().run(slowRead(500)));
    Promise<Result> vacuum = underWay(origin, b.db().run("VACUUM"));
    Promise<Result> late = underWay(origin, c.db().run(slowRead(5_000)));

    assertThat(soon(a, COUNT)).isEqualTo(0L);

    origin.await(vacuum);
    origin.runFor(20);
    assertThat(List.of(read.isSettled(), late.isSettled())).containsExactly(true, false);
    origin.await(late);
  }

  @Simulate(seeds = 1)
  void writesWaitForALongReadOnceTheLogIsLarge(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    b.run("CREATE TABLE big AS SELECT randomblob(2000000) AS bytes");
    Promise<Result> read = underWay(origin, a.db().run(slowRead(3_000)));
    long longest = 0;

    for (int i = 0; i < 50; i++) {
      b.run("UPDATE big SET bytes = randomblob(2000000)");
      assertThat(read.isSettled() || i < 40).as("write %d has passed the read", i).isTrue();
      longest = Math.max(longest, origin.disk().file(App.MAIN + "-wal").size());
    }

    assertThat(longest).isBetween(60L << 20, 85L << 20);
  }

  @Simulate(seeds = 10)
  void aConnectionThatClosesLeavesAnotherTabsLongStatementsToTheNextOwner(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    Promise<Result> write = underWay(origin, b.db().run(slowIncrement(2_000)));
    Promise<Result> read = underWay(origin, c.db().run(slowRead(500)));
    double began = origin.now();

    origin.await(a.db().close());

    assertThat(origin.now() - began).isLessThan(100);
    origin.await(read);
    origin.await(write);
    assertThat(c.scalar(COUNT)).isEqualTo(1L);
  }

  @Simulate(seeds = 20, profiles = Profile.CHROMIUM)
  void aTabThatComesBackWhileItsWriteAwaitsTheCommitDoesNotRepeatIt(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    Promise<Void> go = new Promise<>();
    a.holdTransaction("held", go);
    Promise<Result> write = underWay(origin, b.db().run(App.INCREMENT));
    Promise<Result> slow = underWay(origin, c.db().run(slowIncrement(80)));
    go.resolve(null);
    underWay(origin, write);

    b.tab().freeze();
    b.tab().show();

    origin.await(write);
    origin.await(slow);
    assertThat(a.scalar(COUNT)).isEqualTo(2L);
  }
}
