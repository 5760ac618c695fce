package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.platform.Platform;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls share commits, a queue and a connection, and must not notice. */
class StatementsTest {
  private static final String ENDLESS =
      "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c) ";

  @Simulate(seeds = 4)
  void oneOfManyWritesThatShareACommitFailsAloneAndLeavesNothing(Origin origin) {
    App a = App.open(origin);
    origin.await(
        a.db().exec("CREATE TABLE child (v REFERENCES t (v) DEFERRABLE INITIALLY DEFERRED)"));
    for (String bad :
        List.of(
            "INSERT INTO t VALUES ('left'), ('first')",
            "INSERT OR FAIL INTO t VALUES ('left'), ('first')",
            "INSERT OR ROLLBACK INTO t VALUES ('left'), ('first')",
            "INSERT INTO child VALUES ('last')",
            "INSERT INTO nowhere VALUES (1)")) {
      a.run("DELETE FROM t");
      Promise<Result> first = a.insert("first");
      Promise<Result> failing = a.db().run(bad);
      Promise<Result> last = a.insert("last");

      assertThat(a.failure(failing, Code.SQL).applied()).as(bad).isEqualTo(Applied.NO);
      assertThat(origin.await(first).lastInsertRowid()).isOne();
      assertThat(origin.await(last).lastInsertRowid()).isEqualTo(2);
      assertThat(a.rows()).as(bad).containsExactly("first", "last");
    }
  }

  @Simulate(seeds = 4)
  void writesMadeTogetherShareOneFlush(Origin origin) {
    App a = App.open(origin);
    Trap second = origin.at(Point.FLUSH).nth(2).run(() -> {});
    IntStream.range(0, 50).forEach(a::insert);
    assertThat(a.rows()).hasSize(50);
    assertThat(second.hasFired()).isFalse();
  }

  @Simulate(seeds = 4)
  void aRunawayStatementStopsAtItsDeadlineAndItsNeighboursCommit(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    for (String runaway :
        List.of("SELECT count(*) FROM c", "INSERT INTO t SELECT count(*) FROM c")) {
      Promise<Result> before = b.db().run(App.INCREMENT);
      Promise<Result> endless = b.db().run(Sql.of(ENDLESS + runaway), Wait.upTo(500));
      Promise<Result> other = a.db().run(App.INCREMENT);

      assertThat(b.failure(endless, Code.TIMEOUT).applied()).isEqualTo(Applied.NO);
      origin.await(before);
      origin.await(other);
    }
    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(4L);
    assertThat(a.rows()).isEmpty();
  }

  @Simulate(seeds = 2)
  void aTabThatFloodsTheOwnerDoesNotStarveAnother(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().setFlushTime(5);
    String slow =
        "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 100)"
            + " UPDATE counter SET n = n + (SELECT count(*) / 100 FROM c)";
    List<Promise<Result>> flood = Stream.generate(() -> a.db().run(slow)).limit(3_000).toList();
    origin.runFor(100);
    double began = origin.now();

    origin.await(b.insert("b"));

    assertThat(origin.now() - began).isLessThan(100);
    assertThat(flood.get(1_000).isSettled()).isFalse();
    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(3_000L);
  }

  @Simulate(seeds = 1)
  void pastThePendingLimitACallIsRefusedAtOnceButATransactionCanStillCommit(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = a.holdTransaction("kept", go);
    for (int i = 0; i < 200_000; i++) {
      assertThat(a.db().run("SELECT 1").isSettled()).isFalse();
    }

    Promise<Result> refused = a.insert("one too many");
    go.resolve(null);

    assertThat(refused.isSettled()).isTrue();
    assertThat(a.failure(refused, Code.TOO_LARGE).applied()).isEqualTo(Applied.NO);
    origin.await(transaction);
  }

  @Simulate(seeds = 4)
  void anAbortedCallRejectsWithItsReasonAndIsNotRunIfItWasStillQueued(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> held = a.holdTransaction("a", go);
    Signal signal = new Signal();
    Promise<Result> call =
        b.db().run(Sql.of("INSERT INTO t VALUES ('b')"), Wait.DEFAULT.with(signal));
    origin.runFor(100);
    RuntimeException reason = new RuntimeException("changed my mind");

    signal.abort(reason);
    origin.runFor(100);
    go.resolve(null);

    assertThat(origin.awaitError(call)).isSameAs(reason);
    origin.await(held);
    assertThat(b.rows()).containsExactly("a");
  }

  @Simulate(seeds = 2)
  void badSqlAndBadParametersGetTheSameClearErrorInOwnerAndFollower(Origin origin) {
    for (App app : List.of(App.open(origin), App.open(origin))) {
      refuses(app, Sql.of("SELEC 1"), Code.SQL, "syntax error");
      refuses(app, Sql.of("SELECT * FROM missing"), Code.SQL, "no such table: missing");
      refuses(app, Sql.of(" -- nothing"), Code.MISUSE, "found 0");
      refuses(app, Sql.of("SELECT 1; SELECT 2"), Code.MISUSE, "Use exec or batch");
      refuses(app, Sql.of("SELECT ?, ?", 1), Code.MISUSE, "takes 2 parameters, but 1 was given");
      refuses(app, Sql.of("SELECT ?", Double.NaN), Code.MISUSE, "Parameter 1 is NaN");
      refuses(app, Sql.of("SELECT ?", List.of(1)), Code.MISUSE, "Parameter 1 is a list");
      refuses(app, Sql.of("SELECT ?", new Thread()), Code.MISUSE, "java.lang.Thread");
      refuses(app, Sql.of("SELECT 1, ?", Origin.uncloneable()), Code.MISUSE, "cannot be bound");
      refuses(app, new Sql("SELECT :id", Map.of("di", 1)), Code.MISUSE, "parameter \"id\"");
      refuses(app, new Sql("SELECT ?", Map.of("id", 1)), Code.MISUSE, "pass an array");
      refuses(app, new Sql("SELECT 1", Map.of("timeout", 1)), Code.MISUSE, "look like options");
      refuses(app, new Sql("SELECT ?", "no list"), Code.MISUSE, "a List or a Map");
      refuses(app, Sql.of("BEGIN"), Code.MISUSE, "Use transaction()");
      refuses(app, Sql.of("SAVEPOINT s"), Code.MISUSE, "Use transaction()");
      refuses(app, Sql.of("ATTACH 'x' AS x"), Code.MISUSE, "openDatabase");
      refuses(app, Sql.of("CREATE TEMP TABLE x (y)"), Code.MISUSE, "same exec");
      refuses(app, Sql.of("PRAGMA recursive_triggers = 1"), Code.MISUSE, "pragmas option");
      refuses(app, Sql.of("PRAGMA foreign_keys = OFF"), Code.MISUSE, "pragmas option");
    }
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(seeds = 2)
  void parametersAreSentAsTheyWereWhenTheCallWasMade(Origin origin) {
    App a = App.open(origin);
    byte[] bytes = {1};
    Promise<Result> call = a.db().run("SELECT hex(?), hex(?)", bytes, a.db().values().bytes(bytes));
    bytes[0] = 2;
    assertThat(origin.await(call).rows()).containsExactly(List.of("01", "01"));
  }

  @Simulate(seeds = 2)
  void aFailingScriptOrBatchLeavesNothingAndNamesItsStatement(Origin origin) {
    App a = App.open(origin);
    String insert = "INSERT INTO t VALUES (1)";
    assertThat(a.failure(a.db().exec(insert + ";" + insert), Code.SQL))
        .hasMessageContaining("statement 2 of 2");
    a.failure(a.db().exec("BEGIN;" + insert + "; COMMIT;" + insert), Code.SQL);
    a.failure(a.db().batch(List.of(Sql.of(insert), Sql.of(insert))), Code.SQL);
    assertThat(a.rows()).isEmpty();
  }

  @Simulate(seeds = 1)
  void aBadNameIsRefusedWithItsFaultAndAnyScriptWorks(Origin origin) {
    Platform page = origin.open().platform();
    Map.of(
            "",
            "empty",
            "a/b",
            "slash",
            "..",
            "path",
            "a\nb",
            "control",
            "\ud83d",
            "surrogate",
            "x".repeat(201),
            "longer")
        .forEach(
            (name, fault) ->
                assertThatThrownBy(() -> Database.open(page, name, App.options(page)))
                    .isInstanceOf(BatonException.class)
                    .hasMessageContaining(fault));
    Database db = Database.open(page, "メモ: 📝", App.options(page));
    assertThat(origin.await(db.run(App.INCREMENT)).scalar()).isEqualTo(1L);
  }

  /** The call fails alone: one that is made in the same task is answered. */
  private static void refuses(App app, Sql sql, Code code, String words) {
    Promise<Result> bad = app.db().run(sql, Wait.DEFAULT);
    Promise<Result> good = app.db().run("SELECT 1");
    BatonException error = app.failure(bad, code);
    assertThat(error).hasMessageContaining(words);
    assertThat(error.applied()).isEqualTo(Applied.NO);
    assertThat(app.origin().await(good).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 2)
  void aNameThatMeansMemoryIsRefusedUnlessADatabaseHasItAlready(Origin origin) {
    Platform page = origin.open().platform();
    for (String name : List.of(":memory:", "file::memory:?cache=shared", "file:a?mode=memory")) {
      Database db = Database.open(page, name, App.options(page));
      assertThat(Staging.failure(origin, db.run("SELECT 1"), Code.MISUSE))
          .hasMessageContaining("deleteDatabase");
    }
    assertThat(origin.disk().list("")).isEmpty();

    App a = App.open(origin);
    origin.await(a.insert("kept"));
    origin.await(a.db().close());
    for (String file : origin.disk().list(App.FOLDER)) {
      origin.disk().move(origin.disk().file(App.FOLDER + "/" + file), "tab-baton/:memory:/" + file);
    }
    Database old = Database.open(page, ":memory:", App.options(page));
    assertThat(origin.await(old.run("SELECT v FROM t")).scalar()).isEqualTo("kept");
  }
}
