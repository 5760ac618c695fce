package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Live queries. */
class WatchTest {
  private static final String COUNTER = "SELECT n FROM counter";

  /** The first column of each result, or the error's message. */
  private static List<Object> watch(App app, String sql) {
    List<Object> seen = new ArrayList<>();
    app.db().watch(Sql.of(sql), rows -> seen.add(App.column(rows)), e -> seen.add(e.getMessage()));
    app.origin().runFor(100);
    return seen;
  }

  private static void exec(App app, String script) {
    app.origin().await(app.db().exec(script));
    app.origin().runFor(100);
  }

  @Simulate(seeds = 4)
  void aCommitRunsAgainOnlyTheQueriesThatItCanAffect(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    // Its rows differ each time, so every run shows.
    List<Object> runs = watch(b, "SELECT random() FROM counter");
    List<Object> rows = watch(b, "SELECT v FROM t");

    exec(a, "INSERT INTO t VALUES ('x')");
    exec(a, "UPDATE counter SET n = 1 WHERE false");
    assertThat(runs).hasSize(1);
    exec(a, "UPDATE counter SET n = 1");
    exec(a, "UPDATE t SET v = v");

    assertThat(runs).hasSize(2);
    assertThat(rows).containsExactly(List.of(), List.of("x"));
  }

  @Simulate(seeds = 2)
  void changesArriveThroughViewsTriggersCascadesFullTextAndNewSchemas(Origin origin) {
    App a = App.open(origin);
    exec(
        a,
        """
        CREATE TABLE child (v PRIMARY KEY REFERENCES t (v) ON DELETE CASCADE) WITHOUT ROWID;
        CREATE VIEW children AS SELECT v FROM child;
        CREATE VIRTUAL TABLE words USING fts5(v);
        CREATE TRIGGER adopt AFTER INSERT ON t BEGIN
          INSERT INTO child VALUES (new.v); INSERT INTO words VALUES (new.v);
        END""");
    List<Object> children = watch(a, "SELECT v FROM children");
    List<Object> found = watch(a, "SELECT v FROM words WHERE words MATCH 'baton'");
    List<Object> later = watch(a, "SELECT count(*) FROM later");

    exec(a, "INSERT INTO t VALUES ('tab baton')");
    exec(a, "DELETE FROM t");
    exec(a, "CREATE TABLE later (v)");
    exec(a, "INSERT INTO later VALUES (1)");
    exec(a, "DELETE FROM later");

    assertThat(children).containsExactly(List.of(), List.of("tab baton"), List.of());
    assertThat(found).containsExactly(List.of(), List.of("tab baton"));
    assertThat(later)
        .containsExactly(
            "no such table: later (in statement: SELECT count(*) FROM later)",
            List.of(0L),
            List.of(1L),
            List.of(0L));
  }

  @Simulate(seeds = 6)
  void aBurstCoalescesAndUncommittedRowsNeverShow(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    List<Object> seen = watch(b, COUNTER);

    a.failure(
        a.db().transaction(tx -> tx.run("UPDATE counter SET n = -1").then(x -> tx.run("oops"))),
        Code.SQL);
    IntStream.range(0, 300).forEach(i -> a.db().run(App.INCREMENT));
    origin.runFor(1_000);

    assertThat(seen).hasSizeLessThan(10).doesNotContain(List.of(-1L)).endsWith(List.of(300L));
  }

  @Simulate(seeds = 30)
  void aWatchCatchesUpWithACommitWhoseOwnerDiedBeforeTelling(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    List<Object> seen = watch(c, COUNTER);

    a.crashBeforeReplying();
    exec(b, App.INCREMENT);
    origin.await(b.db().close());
    exec(c, App.INCREMENT);

    assertThat(seen).containsExactly(List.of(0L), List.of(1L), List.of(2L));
  }

  @Simulate(seeds = 10, profiles = Profile.CHROMIUM)
  void aWatchWhoseReadSleptForADayCatchesUp(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    List<Object> seen = watch(b, COUNTER);
    origin.at(Point.POST).in(b.tab()).run(() -> origin.after(0, b.tab()::freeze));
    exec(a, App.INCREMENT);
    App c = App.open(origin);
    exec(c, App.INCREMENT);
    for (int hour = 0; hour < 27; hour++) {
      origin.runFor(3_600_000);
      exec(a, "DELETE FROM t");
    }
    exec(a, App.INCREMENT);

    b.tab().resume();
    origin.runFor(500);

    assertThat(seen).containsExactly(List.of(0L), List.of(3L));
  }

  @Simulate(seeds = 4)
  void aListenerMayQueryOrThrowAndTheOthersStillRun(Origin origin) {
    App a = App.open(origin);
    List<Promise<Result>> queries = new ArrayList<>();
    RuntimeException thrown = new RuntimeException("a bug in a listener");
    a.db()
        .watch(
            Sql.of(COUNTER),
            rows -> {
              queries.add(a.db().run(COUNTER));
              throw thrown;
            },
            error -> {});
    List<Object> seen = watch(a, COUNTER);

    exec(a, App.INCREMENT);

    assertThat(queries.stream().map(query -> origin.await(query).scalar())).containsExactly(0L, 1L);
    assertThat(seen).containsExactly(List.of(0L), List.of(1L));
    assertThat(origin.reported()).containsExactly(thrown, thrown);
  }

  @Simulate(seeds = 4)
  void aCancelledWatchHearsNoMoreAndOneThatWritesIsRefused(Origin origin) {
    App a = App.open(origin);
    List<Result> seen = new ArrayList<>();
    Subscription watch = a.db().watch(Sql.of(COUNTER), seen::add, error -> {});
    origin.runFor(100);
    watch.cancel();

    assertThat(watch(a, App.INCREMENT)).containsExactly("watch takes a statement that only reads.");
    assertThat(a.scalar(App.INCREMENT)).isEqualTo(1L);
    origin.runFor(100);
    assertThat(seen).hasSize(1);
  }

  @Simulate(seeds = 10)
  void aWatchThatBringsDownWorkersEndsInsteadOfTryingEachNewOwner(Origin origin) {
    App a = App.openFragile(origin);
    List<Object> seen = watch(a, "SELECT crash()");
    origin.runFor(5_000);

    assertThat(seen).singleElement().asString().contains("brought down two workers");
    assertThat(a.scalar(App.INCREMENT)).isEqualTo(1L);
  }

  @Simulate(seeds = 4)
  void aWatchIsToldWhenItsDatabaseIsDeletedOrItsConnectionClosed(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    List<String> told = new ArrayList<>();
    for (App app : List.of(a, b)) {
      app.db().watch(Sql.of("SELECT v FROM t"), rows -> {}, error -> told.add(error.getMessage()));
    }

    origin.await(a.db().close());
    origin.await(Database.delete(a.tab().platform(), "notes", Wait.DEFAULT));

    assertThat(told)
        .containsExactly(
            "The connection to database \"notes\" is closed.",
            "The database \"notes\" was deleted.");
  }

  @Simulate(seeds = 2)
  void aWatchOnTheFileItselfFollowsEveryCommit(Origin origin) {
    App a = App.open(origin);
    a.run("CREATE VIEW pages AS SELECT * FROM pragma_page_count");
    List<String> queries =
        List.of(
            "SELECT * FROM pragma_page_count",
            "SELECT count(*) FROM dbstat",
            "SELECT * FROM pages");
    Object[] seen = new Object[queries.size()];
    for (String query : queries) {
      a.db()
          .watch(Sql.of(query), rows -> seen[queries.indexOf(query)] = rows.scalar(), error -> {});
    }
    origin.runFor(100);

    origin.await(a.insert(new byte[50_000]));
    origin.runFor(100);

    assertThat(seen).containsExactly(queries.stream().map(a::scalar).toArray());
  }

  @Simulate(seeds = 1)
  void aWatchIsNotRefusedWhenTooManyCallsAreWaiting(Origin origin) {
    App a = App.open(origin);
    List<Object> seen = new ArrayList<>();
    for (int i = 0; i < 200_000; i++) {
      a.db().run(Sql.of("SELECT 1"), Wait.upTo(1));
    }
    a.failure(a.insert("refused"), Code.TOO_LARGE);

    a.db().watch(Sql.of("SELECT n FROM counter"), rows -> seen.add(rows.scalar()), seen::add);
    origin.runFor(1_000);

    assertThat(seen).containsExactly(0L);
  }

  @Simulate(seeds = 10)
  void equalWatchesInAnyTabShareOneRunAndOthersDoNot(Origin origin) {
    List<App> apps = List.of(App.open(origin), App.open(origin));
    List<List<Object>> seen = new ArrayList<>();
    for (Object parameter :
        List.of(1, 1, 1, 1, 2, "1", new byte[] {1}, new byte[] {1}, new byte[] {2})) {
      List<Object> own = new ArrayList<>();
      seen.add(own);
      apps.get(seen.size() % 2)
          .db()
          .watch(
              Sql.of("SELECT random(), ? FROM counter", parameter),
              rows -> own.add(rows.scalar()),
              own::add);
    }
    origin.runFor(100);

    exec(apps.get(0), App.INCREMENT);

    assertThat(seen).allMatch(own -> own.size() == 2);
    assertThat(seen.stream().map(seen::indexOf)).containsExactly(0, 0, 0, 0, 4, 5, 6, 6, 8);
  }

  @Simulate(seeds = 4)
  void aLaterWatchGetsARunOfItsOwnAsItsSqlMayAskForTheTime(Origin origin) {
    App app = App.open(origin);
    List<Object> early = watch(app, "SELECT random()");
    origin.runFor(1_000);

    List<Object> late = watch(app, "SELECT random()");

    origin.runFor(100);
    assertThat(late).hasSize(1).doesNotContainAnyElementsOf(early);
  }

  @Simulate(seeds = 2)
  void externalContentIsWatchedThoughItsOptionIsAbbreviated(Origin origin) {
    App app = App.open(origin);
    exec(app, "CREATE VIRTUAL TABLE words USING fts5(v, cont='t')");
    List<Object> seen = watch(app, "SELECT v FROM words");

    exec(app, "INSERT INTO t VALUES ('new')");

    assertThat(seen).containsExactly(List.of(), List.of("new"));
  }

  @Simulate(seeds = 10)
  void aNewWatchSeesItsTabsLastWriteThoughAnEqualOneIsStillRunning(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    String slow = "SELECT n * " + ReadersTest.work(500) + " FROM counter";
    List<Object> early = watch(a, slow);
    b.run(App.INCREMENT);

    List<Object> late = watch(b, slow);

    origin.runFor(10_000);
    assertThat(early).containsExactly(List.of(0L), List.of(1L));
    assertThat(late).containsExactly(List.of(1L));
  }

  @Simulate(
      seeds = 3,
      profiles = {Profile.CHROMIUM, Profile.WEBKIT})
  void aCostlyWatchLeavesWritersMostOfTheTimeAndHoldsUpNoCheapOne(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().setFlushTime(4);
    List<Object> cheap = watch(a, "SELECT n FROM counter");
    long alone = writesIn(b, 3_000);
    List<Object> costly = watch(a, "SELECT n * " + ReadersTest.work(200) + " FROM counter");
    cheap.clear();

    long beside = writesIn(b, 3_000);

    assertThat(beside).isGreaterThan(alone * 6 / 10);
    assertThat(costly).hasSizeBetween(2, 6);
    assertThat(cheap).hasSizeGreaterThan((int) beside / 4);
    origin.runUntil(() -> costly.contains(List.of(alone + beside)), 2_000);
  }

  @Simulate(seeds = 2)
  void aWatchThatWaitedInVainForAWorkerGetsItsRowsOnceThereIsAnOwner(Origin origin) {
    EmulatedTab tab = origin.open();
    DatabaseOptions options = DatabaseOptions.of(Origin.missingWorker(tab.platform()));
    App workerless = new App(origin, tab, Database.open(tab.platform(), "notes", options));
    List<Object> seen = watch(workerless, COUNTER);
    origin.runUntil(() -> !seen.isEmpty());
    assertThat(seen.get(0)).asString().contains("did not load");

    App.open(origin);

    assertThat(seen).last().isEqualTo(List.of(0L));
  }

  private static long writesIn(App app, double time) {
    long count = 0;
    for (double end = app.origin().now() + time; app.origin().now() < end; count++) {
      app.run(App.INCREMENT);
    }
    return count;
  }

  @Simulate(seeds = 2)
  void aChangeToALargeResultSendsLittleMoreThanTheRow(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    exec(
        a,
        "CREATE TABLE big AS WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 50000)"
            + " SELECT i AS id, 'issue ' || i AS title, i * 7 % 1000 AS rank FROM c");
    String sql = "SELECT * FROM big ORDER BY rank, id";
    Result[] shown = {null};
    b.db().watch(Sql.of(sql), rows -> shown[0] = rows, error -> shown[0] = null);
    origin.runUntil(() -> shown[0] != null);

    for (String change :
        List.of(
            "UPDATE big SET title = 'moved', rank = 900 WHERE id = 3",
            "DELETE FROM big WHERE id = 9",
            "INSERT INTO big VALUES (0, 'new', 500)")) {
      shown[0] = null;
      int from = origin.trace().entries().size();
      a.run(change);
      origin.runUntil(() -> shown[0] != null);

      List<Trace.Entry> all = origin.trace().entries();
      assertThat(all.subList(from, all.size()))
          .noneMatch(entry -> entry.text().matches(".*<\\d{4,} bytes>.*"));
      assertThat(shown[0].rows()).isEqualTo(a.run(sql).rows());
    }
  }
}
