package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A transaction is a lease on the one connection. */
class TransactionsTest {
  @Simulate(seeds = 4)
  void aStatementThatWasNotAwaitedTakesTheTransactionWithItWhenItFails(Origin origin) {
    App app = App.open(origin);

    Promise<Void> transaction =
        app.db()
            .transaction(
                tx -> {
                  tx.run(App.INCREMENT);
                  tx.run("INSERT INTO missing VALUES (1)");
                  return Promise.done();
                });

    assertThat(origin.awaitError(transaction)).hasMessageContaining("missing");
    assertThat(origin.await(app.db().run("SELECT n FROM counter")).scalar()).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void closeOutwaitsATransactionThatHadNotBegunAndNeverEnds(Origin origin) {
    App app = App.open(origin);
    Promise<Void> transaction = app.db().transaction(tx -> new Promise<>());

    Promise<Void> closed = app.db().close();

    origin.runUntil(closed::isSettled, 31_000);
    app.failure(transaction, Code.CLOSED);
  }

  @Simulate(seeds = 10)
  void theTransactionOfATabThatDiesIsRolledBackBeforeTheNextWriteRuns(Origin origin) {
    App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    b.holdTransaction("b", new Promise<>());
    Promise<Result> queued = c.db().run("INSERT INTO t SELECT 'c saw ' || count(*) FROM t");
    origin.runFor(100);
    assertThat(queued.isSettled()).isFalse();

    b.tab().crash();

    origin.runUntil(queued::isSettled, 1_000);
    assertThat(c.rows()).containsExactly("c saw 0");
  }

  @Simulate(seeds = 10)
  void aTabThatDiesWaitingForATransactionHoldsNobodyUp(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    Promise<Void> go = new Promise<>();
    a.holdTransaction("a", go);
    b.db().transaction(tx -> tx.run("INSERT INTO t VALUES ('b')"));
    Promise<Result> queued = c.insert("c");
    origin.runFor(100);

    b.tab().crash();
    go.resolve(null);

    origin.runUntil(queued::isSettled, 1_000);
    assertThat(c.rows()).containsExactly("a", "c");
  }

  @Simulate(seeds = 20, profiles = Profile.CHROMIUM)
  void aTabThatSleepsInATransactionBlocksNobodyAndCommitsNothing(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App sleeper = origin.seed() % 2 == 0 ? a : b;
    App other = origin.seed() % 2 == 0 ? b : a;
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = sleeper.holdTransaction("asleep", go);

    if (origin.seed() % 4 < 2) {
      sleeper.tab().freeze();
      origin.runUntil(other.insert("awake")::isSettled, 1_000);
      sleeper.tab().resume();
    } else {
      sleeper.tab().navigateAway();
      origin.runFor(20); // A message to its worker, while that lives, would evict the page.
      origin.runUntil(other.insert("awake")::isSettled, 1_000);
      assertThat(sleeper.tab().isCached()).isTrue();
      sleeper.tab().back();
    }
    go.resolve(null);

    assertThat(sleeper.failure(transaction, Code.OWNER_LOST).applied()).isEqualTo(Applied.NO);
    assertThat(sleeper.rows()).containsExactly("awake");
  }

  @Simulate(seeds = 6)
  void aTabSuspendedInATransactionLosesItAtTheIdleLimit(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = b.holdTransaction("asleep", go);
    b.tab().suspend();

    origin.runUntil(a.insert("awake")::isSettled, 5_100);
    b.tab().resume();
    go.resolve(null);

    assertThat(b.failure(transaction, Code.TIMEOUT).applied()).isEqualTo(Applied.NO);
    assertThat(b.rows()).containsExactly("awake");
  }

  @Simulate(seeds = 6)
  void aBodyThatAwaitsTheOuterDatabaseGetsAClearErrorAtTheIdleLimit(Origin origin) {
    App a = App.open(origin);
    double began = origin.now();

    Promise<Result> stuck =
        a.db()
            .transaction(tx -> tx.run("INSERT INTO t VALUES ('tx')").then(x -> a.insert("outer")));

    assertThat(a.failure(stuck, Code.TIMEOUT)).hasMessageContaining("use tx and not the database");
    assertThat(origin.now() - began).isBetween(5_000.0, 5_100.0);
    assertThat(a.rows()).containsExactly("outer");
  }

  @Simulate(seeds = 2)
  void aSlowTransactionThatHoldsNobodyUpCommits(Origin origin) {
    App a = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = a.holdTransaction("slow", go);
    origin.runFor(60_000);
    go.resolve(null);
    origin.await(transaction);
    assertThat(a.rows()).containsExactly("slow");
  }

  @Simulate(seeds = 24)
  void whenTheOwnerDiesInACommitTheReceiptDecides(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = b.holdTransaction("b", go);
    Point point = List.of(Point.DELIVERY, Point.WRITE, Point.FLUSHED).get((int) origin.seed() % 3);
    origin.at(point).in(a.tab()).inWorker().run(a.tab()::crash);

    go.resolve(null);

    if (point == Point.FLUSHED) {
      origin.await(transaction);
      assertThat(b.rows()).containsExactly("b");
    } else {
      assertThat(b.failure(transaction, Code.OWNER_LOST).applied()).isEqualTo(Applied.NO);
      assertThat(b.rows()).isEmpty();
    }
  }

  @Simulate(seeds = 6)
  void afterARollbackLaterStatementsFailInsteadOfRunningAlone(Origin origin) {
    App a = App.open(origin);
    origin.await(a.insert("taken"));
    List<Promise<Result>> later = new ArrayList<>();

    Promise<Result> transaction =
        a.db()
            .transaction(
                tx -> {
                  tx.run("INSERT OR ROLLBACK INTO t VALUES ('taken')");
                  later.add(tx.run("INSERT INTO t VALUES ('later')"));
                  return later.get(0);
                });

    assertThat(a.failure(transaction, Code.SQL)).hasMessageContaining("rolled back");
    assertThat(a.failure(later.get(0), Code.SQL).applied()).isEqualTo(Applied.NO);
    assertThat(a.rows()).containsExactly("taken");
  }

  @Simulate(seeds = 10)
  void closeWaitsForATransactionThatHasBegun(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App closing = origin.seed() % 4 < 2 ? a : b;
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = closing.holdTransaction("kept", go);

    Promise<Void> closed = closing.db().close();
    origin.runFor(500);
    go.resolve(null);

    origin.await(transaction);
    origin.await(closed);
    assertThat((origin.seed() % 4 < 2 ? b : a).rows()).containsExactly("kept");
  }

  @Simulate(seeds = 4)
  void closeGivesUpOnATransactionThatNeverEnds(Origin origin) {
    App a = App.open(origin);
    Promise<Void> transaction = a.holdTransaction("never", new Promise<>());

    origin.runUntil(a.db().close()::isSettled, 31_000);

    assertThat(a.failure(transaction, Code.CLOSED).applied()).isEqualTo(Applied.NO);
    origin.assertNoLeaks();
  }

  @Simulate(seeds = 4)
  void aCallThatTimesOutBehindATransactionSaysSoAndIsNotApplied(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> held = a.holdTransaction("a", go);

    BatonException error =
        b.failure(b.db().run(Sql.of("INSERT INTO t VALUES ('b')"), Wait.upTo(1_000)), Code.TIMEOUT);
    go.resolve(null);
    origin.await(held);

    assertThat(error).hasMessageContaining("a transaction of");
    assertThat(error.applied()).isEqualTo(Applied.NO);
    assertThat(b.rows()).containsExactly("a");
  }

  @Simulate(seeds = 4)
  void aFailureThatNothingCaughtIsFatalThoughLaterStatementsWereAwaited(Origin origin) {
    App a = App.open(origin);
    Function<Boolean, Promise<Result>> attempt =
        catches ->
            a.db()
                .transaction(
                    tx -> {
                      Promise<Result> bad =
                          tx.run("INSERT INTO missing VALUES (1)").map(same -> same);
                      if (catches) {
                        bad.recover(error -> tx.run("SELECT 1"));
                      }
                      return tx.run(App.INCREMENT);
                    });

    assertThat(a.failure(attempt.apply(false), Code.SQL)).hasMessageContaining("missing");
    assertThat(origin.await(attempt.apply(true)).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void aStatementThatIsAbortedBehindOthersOfItsTransactionDoesNotRun(Origin origin) {
    App a = App.open(origin);
    Signal signal = new Signal();
    String slow =
        "WITH RECURSIVE i(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM i LIMIT 3000) SELECT max(x) FROM i";

    origin.await(
        a.db()
            .transaction(
                tx -> {
                  Promise<Result> first = tx.run(slow);
                  for (int i = 0; i < 5; i++) {
                    tx.run(slow);
                  }
                  tx.run(Sql.of(App.INCREMENT), Wait.DEFAULT.with(signal))
                      .listen(ran -> {}, aborted -> {});
                  return first.then(
                      answered -> {
                        signal.abort(new IllegalStateException("No longer wanted."));
                        return tx.run("SELECT 1");
                      });
                }));

    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void workThatWasNotAwaitedAndHasMoreToDoIsNotCommittedInPart(Origin origin) {
    App a = App.open(origin);

    Promise<Void> stray =
        a.db()
            .transaction(
                tx -> {
                  tx.run(App.INCREMENT).then(first -> tx.run(App.INCREMENT));
                  return Promise.done();
                });

    assertThat(a.failure(stray, Code.MISUSE).applied()).isEqualTo(Applied.NO);
    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void aWriteThatIsAbortedTooLateTakesItsTransactionWithIt(Origin origin) {
    App a = App.open(origin);
    Signal signal = new Signal();

    Promise<Result> transaction =
        a.db()
            .transaction(
                tx -> {
                  origin
                      .at(Point.POST)
                      .inWorker()
                      .run(() -> origin.after(0, () -> signal.abort(new IllegalStateException())));
                  return tx.run(Sql.of(App.INCREMENT), Wait.DEFAULT.with(signal))
                      .recover(aborted -> tx.run("SELECT 1"));
                });

    assertThat(a.failure(transaction, Code.TIMEOUT)).hasMessageContaining("rolled back");
    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(0L);
  }

  @Simulate(seeds = 4)
  void aTimeoutNamesTheTransactionThoughTheOwnersRefusalComesTooLate(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    a.holdTransaction("a", go);
    Promise<Result> behind = b.db().run(Sql.of(App.INCREMENT), Wait.upTo(1_500));
    origin.runFor(1_000);

    a.tab().suspend();
    assertThat(b.failure(behind, Code.TIMEOUT))
        .hasMessageContaining("a transaction of another tab");

    a.tab().resume();
    go.resolve(null);
    origin.runFor(1_000);
    a.tab().suspend();
    assertThat(b.failure(b.db().run(Sql.of(App.INCREMENT), Wait.upTo(500)), Code.TIMEOUT))
        .hasMessageNotContaining("In the way");
  }
}
