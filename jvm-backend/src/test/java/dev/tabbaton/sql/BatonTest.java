package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.emulator.sqlite.JdbcSqlEngine;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;

/** The baton follows the user, and no tab that is stopped without the files holds another up. */
class BatonTest {
  private static final String COUNT = "SELECT n FROM counter";

  private static void switchTabs(App from, App to) {
    from.tab().hide();
    to.tab().show();
  }

  private static List<Object> watch(App app) {
    List<Object> seen = new ArrayList<>();
    app.db().watch(Sql.of(COUNT), rows -> seen.add(rows.scalar()), seen::add);
    return seen;
  }

  private static double timeOf(Origin origin, Runnable work) {
    double began = origin.now();
    work.run();
    return origin.now() - began;
  }

  @Simulate(seeds = 30)
  void aVisibleTabTakesTheBatonSoThatStoppingTheHiddenOneHarmsNobody(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    b.tab().hide();
    App c = App.open(origin);
    c.tab().hide();

    switchTabs(a, c);
    c.awaitStatus(Status.OWNER);
    a.tab().suspend();
    b.tab().suspend();

    assertThat(timeOf(origin, () -> c.run(App.INCREMENT))).isLessThan(200);
  }

  @Simulate(seeds = 6)
  void whileAHandoverWaitsForALongReadTheVisibleTabWritesReadsAndWatches(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Result> report = a.db().run("SELECT " + ReadersTest.work(3_000));
    origin.runFor(50);
    switchTabs(a, b);
    origin.runFor(300);

    assertThat(timeOf(origin, () -> b.run(App.INCREMENT))).isLessThan(50);
    assertThat(timeOf(origin, () -> b.run("SELECT " + ReadersTest.work(100)))).isLessThan(400);
    List<Object> seen = watch(b);
    origin.runFor(100);

    assertThat(seen).containsExactly(1L);
    assertThat(report.isSettled()).isFalse();
    origin.await(report);
    b.awaitStatus(Status.OWNER);
  }

  @Simulate(seeds = 6)
  void readsGoOnWhileAHandoverWaitsForATransactionAndDoNotDelayIt(Origin origin) {
    origin.trace().setOn(false);
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    a.holdTransaction("held", go);
    switchTabs(a, b);
    origin.runFor(300);

    assertThat(timeOf(origin, () -> b.run("SELECT " + ReadersTest.work(100)))).isLessThan(200);
    Promise<Result> report = b.db().run("SELECT " + ReadersTest.work(2_000));
    origin.runFor(50);
    go.resolve(null);

    assertThat(timeOf(origin, () -> b.awaitStatus(Status.OWNER))).isLessThan(300);
    assertThat(origin.await(report).scalar()).isEqualTo(1L);
  }

  @Simulate(seeds = 10)
  void twoVisibleTabsLeaveTheBatonWhereItIsAndSayNothing(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App.open(origin);
    b.run(App.INCREMENT);
    origin.runFor(5_000);
    Trap anyMessage = origin.at(Point.POST).run(() -> {});

    origin.runFor(60_000);

    assertThat(anyMessage.hasFired()).isFalse();
    assertThat(a.db().status()).isEqualTo(Status.OWNER);
  }

  @Simulate(seeds = 20)
  void aHandoverWaitsForAnOpenTransaction(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = a.holdTransaction("held", go);

    a.tab().hide();
    origin.runFor(3_000);
    assertThat(a.db().status()).isEqualTo(Status.OWNER);
    Promise<Result> behind = b.insert("behind");
    go.resolve(null);

    origin.await(transaction);
    origin.await(behind);
    b.awaitStatus(Status.OWNER);
    assertThat(b.rows()).containsExactly("held", "behind");
  }

  @Simulate(seeds = 3)
  void aThousandSwitchesUnderWorkRejectNothingLoseNothingAndLeakNothing(Origin origin) {
    List<App> apps = List.of(App.open(origin), App.open(origin), App.open(origin));
    List<List<Object>> seen = apps.stream().map(BatonTest::watch).toList();
    List<Promise<Result>> calls = new ArrayList<>();
    App front = apps.get(0);
    apps.subList(1, 3).forEach(app -> app.tab().hide());

    for (int i = 0; i < 1_000; i++) {
      App next = apps.get((apps.indexOf(front) + 1 + origin.random().nextInt(2)) % 3);
      for (App app : apps) {
        calls.add(
            origin.random().nextBoolean()
                ? app.db().run(App.INCREMENT)
                : app.db().transaction(tx -> tx.run(COUNT).then(read -> tx.run(App.INCREMENT))));
      }
      switchTabs(front, next);
      front = next;
      origin.runFor(Math.pow(1_500, origin.random().nextDouble()));
      assertThat(origin.census().workers()).isLessThanOrEqualTo(4);
    }

    assertThat(calls.stream().map(call -> origin.await(call).scalar())).doesNotHaveDuplicates();
    origin.runUntil(
        () -> seen.stream().allMatch(each -> each.get(each.size() - 1).equals(3_000L)), 5_000);
    assertThat(seen).allMatch(each -> each.stream().allMatch(Long.class::isInstance));
    apps.forEach(app -> origin.await(app.db().close()));
    origin.runFor(5_000);
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(
      seeds = 20,
      profiles = {Profile.FIREFOX, Profile.WEBKIT})
  void withNoFreezeEventAHiddenIdleTabLetsGoAndCatchesUpWhenItWakes(Origin origin) {
    App a = App.open(origin);
    List<Object> seen = watch(a);
    a.run(App.INCREMENT);
    a.tab().hideForLong();
    origin.runFor(1_000);
    assertThat(origin.disk().handles()).isEmpty();
    a.tab().suspend();

    App b = App.start(origin);
    assertThat(timeOf(origin, () -> b.run(App.INCREMENT))).isLessThan(1_000);

    a.tab().resume();
    origin.runUntil(() -> seen.contains(2L), 1_000);
  }

  @Simulate(seeds = 20, profiles = Profile.FIREFOX)
  void aTabAtRestTakesTheBatonAgainForItsOwnCallOrAWorkersWithTheSameWorker(Origin origin) {
    App a = App.open(origin);
    App caller = App.start(origin, options -> DatabaseOptions.of(null)).ready();
    watch(a);
    a.tab().hideForLong();
    List<Context> workers = a.tab().browserTab().workers();

    for (App app : List.of(a, caller, a)) {
      origin.runFor(20_000);
      assertThat(origin.disk().handles()).isEmpty();
      assertThat(timeOf(origin, () -> app.run(App.INCREMENT))).isLessThan(500);
    }

    assertThat(a.tab().browserTab().workers()).isEqualTo(workers);
  }

  @Simulate(seeds = 10, profiles = Profile.FIREFOX)
  void aDatabaseIsDeletedUnderATabThatWasStoppedAtRest(Origin origin) {
    App a = App.open(origin);
    a.tab().hide();
    origin.runFor(1_000);
    a.tab().suspend();

    origin.await(Database.delete(origin.open().platform(), "notes", Wait.upTo(3_000)));

    a.tab().resume();
    a.awaitStatus(Status.CLOSED);
    origin.runFor(1_000);
    assertThat(origin.disk().list("tab-baton")).isEmpty();
  }

  @Simulate(seeds = 40)
  void aStoppedStandbyDelaysATakeoverByLessThanThreeSeconds(Origin origin) {
    App owner = App.open(origin);
    App standby = App.open(origin);
    List<App> others = List.of(App.open(origin), App.open(origin));
    if (origin.random().nextBoolean()) {
      others.forEach(app -> app.tab().hide());
    }
    standby.tab().suspend();

    owner.tab().close();

    assertThat(timeOf(origin, () -> others.forEach(app -> app.run(App.INCREMENT))))
        .isLessThan(3_000);
    standby.tab().resume();
    assertThat(standby.scalar(App.INCREMENT)).isEqualTo(3L);
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(seeds = 20, profiles = Profile.CHROMIUM)
  void aVisibleTabGetsPastAStoppedStandbyToRelieveAHiddenOwner(Origin origin) {
    App owner = App.open(origin);
    App standby = App.open(origin);
    App third = App.open(origin);
    standby.tab().suspend();

    owner.tab().hide();

    third.awaitStatus(Status.OWNER);
  }

  @Simulate(seeds = 10)
  void aWorkerThatCouldNotLoadIsTriedUntilItCan(Origin origin) {
    EmulatedTab tab = origin.open();
    Platform page = tab.platform();
    int[] starts = {0};
    Worker.Factory workers =
        () -> {
          starts[0]++;
          return (origin.now() < 20_000 ? Origin.missingWorker(page) : App.options(page).workers())
              .start();
        };
    Database db = Database.open(page, "notes", DatabaseOptions.of(workers));

    assertThat(
            Staging.failure(
                origin, db.run(Sql.of("SELECT 1"), Wait.upTo(2_000)), Code.WORKER_FAILED))
        .hasMessageContaining("did not load");
    origin.await(db.run("SELECT 1"));

    assertThat(starts[0]).isLessThan(15);
  }

  @Simulate(seeds = 4)
  void workersThatDieJustAfterOpeningAreSpacedOutAndCallsGetTheirError(Origin origin) {
    Platform page = origin.open().platform();
    int[] starts = {0};
    Worker.Factory workers =
        Origin.worker(
            page,
            worker -> {
              starts[0]++;
              DatabaseWorker.run(
                  worker,
                  App.tampered(
                      worker,
                      "ORDER BY total_changes",
                      () -> {
                        throw new SqlException(
                            "SQLITE_CORRUPT", "database disk image is malformed", null);
                      }));
            });
    Database db = Database.open(page, "notes", DatabaseOptions.of(workers));

    assertThat(Staging.failure(origin, db.run("SELECT 1"), Code.SQL).sqliteCode())
        .isEqualTo("SQLITE_CORRUPT");
    assertThat(starts[0]).isLessThan(15);
  }

  @Simulate(seeds = 10)
  void aLateRepeatOfAHelloDoesNotBeginItsSessionAgain(Origin origin) {
    App a = App.open(origin);
    Platform other = origin.open().platform();
    Port lobby = other.channels().broadcast(Topic.database("notes").lobby());
    List<Value> hellos = new ArrayList<>();
    lobby.listen(
        (message, none) ->
            hellos.addAll(message.at(3).asInt() == 0 ? List.of(message) : List.of()));
    App b = App.open(origin);
    Value hello = hellos.get(hellos.size() - 1);
    String session = hello.at(4).asString() + "-" + hello.at(5).asInt();
    Blob file = origin.await(a.db().exportFile(Wait.DEFAULT));
    // The tab hears nothing while an import dismisses its session, and then a repeat of its hello
    // comes.
    b.tab().suspend();
    origin.await(a.db().importFile(file, Wait.DEFAULT));
    Trap begunAgain =
        origin
            .at(Point.POST)
            .inWorker()
            .where(hit -> hit.subject().endsWith(session))
            .run(() -> {});
    lobby.post(hello);
    origin.runFor(100);

    Promise<Result> write = b.db().run(App.INCREMENT);
    b.tab().resume();

    assertThat(origin.await(write).scalar()).isEqualTo(1L);
    assertThat(a.scalar(COUNT)).isEqualTo(1L);
    assertThat(begunAgain.hasFired()).isFalse();
  }

  @Simulate(seeds = 4)
  void whatAnAppPostsFromItsOwnWorkerIsNotTakenForOurs(Origin origin) {
    Platform page = origin.open().platform();
    Worker.Factory workers =
        Origin.worker(
            page,
            worker -> {
              for (Object message :
                  List.of(List.of(50, "percent"), List.of(2, 12), List.of("tab-baton"), "text")) {
                worker.parent().post(worker.values().of(message));
              }
              DatabaseWorker.run(worker, new JdbcSqlEngine(worker));
            });

    origin.await(Database.open(page, "notes", DatabaseOptions.of(workers)).ready());
  }
}
