package dev.tabbaton.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Who has the files, and how they pass on. */
class OwnershipTest {
  @Simulate(seeds = 10)
  void aDuplicatedTabReadsAndWritesWhileOneWorkerHasTheFiles(Origin origin) {
    List<Database> opened = new ArrayList<>();
    EmulatedTab a =
        origin.open(page -> opened.add(Database.open(page, "notes", App.options(page))));
    App first = new App(origin, a, opened.get(0)).ready();
    EmulatedTab b = a.duplicate();
    App second = new App(origin, b, opened.get(1)).ready();

    origin.await(first.insert("a"));
    origin.await(second.insert("b"));

    assertThat(first.rows()).containsExactly("a", "b").isEqualTo(second.rows());
    assertThat(opened).extracting(Database::status).containsExactly(Status.OWNER, Status.FOLLOWER);
    assertThat(origin.census().handles()).isEqualTo(5);
  }

  @Simulate(seeds = 30)
  void fourTabsThatStartTogetherGetOneOwnerTwoWorkersAndOneMigrationRun(Origin origin) {
    int[] runs = {0};
    Migration counted =
        tx -> {
          runs[0]++;
          return tx.run("INSERT INTO t VALUES ('seed')");
        };
    List<App> apps = Stream.generate(() -> App.startWith(origin, counted)).limit(4).toList();
    apps.forEach(App::ready);

    assertThat(runs[0]).isOne();
    assertThat(apps).filteredOn(app -> app.db().status() == Status.OWNER).hasSize(1);
    assertThat(origin.census().workers()).isEqualTo(2);
    apps.forEach(app -> assertThat(app.rows()).containsExactly("seed"));
  }

  @Simulate(seeds = 20)
  void theNextOwnerWaitsOutGhostsOfAllOrSomeFilesAndHoldsNoneMeanwhile(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.await(a.insert("kept"));
    String lingering =
        List.of("", "-wal", "-journal", "database.sqlite").get((int) origin.seed() / 2 % 4);
    origin.disk().setGhostTime(path -> path.endsWith(lingering) ? 2_000 : 0);
    double began = origin.now();

    a.tab().reload();
    origin.runFor(100);
    Promise<Result> write = b.insert("new");
    origin.runFor(1_000);
    origin.runUntil(() -> origin.census().handles() <= (lingering.isEmpty() ? 5 : 1), 50);
    assertThat(write.isSettled()).isFalse();
    origin.await(write);

    assertThat(origin.now() - began).isLessThan(3_000);
    assertThat(b.rows()).containsExactly("kept", "new");
  }

  @Simulate(seeds = 10)
  void aDamagedFileFailsEveryTabPromptlyAndIsLeftAsItWas(Origin origin) {
    byte[] foreign = "not a database ".repeat(400).getBytes(UTF_8);
    origin.disk().createFile(App.MAIN).replace(foreign);

    for (App app : List.of(App.start(origin), App.start(origin), App.start(origin))) {
      assertThat(app.failure(app.insert(1), Code.SQL).sqliteCode()).isEqualTo("SQLITE_NOTADB");
      assertThat(app.db().status()).isEqualTo(Status.FAILED);
    }

    assertThat(origin.now()).isLessThan(1_000);
    origin.assertNoLeaks();
    assertThat(origin.disk().file(App.MAIN).contents()).isEqualTo(foreign);
  }

  @Simulate(seeds = 10)
  void anOpenAtTheQuotaFailsEveryTabAndALaterOneTriesAfresh(Origin origin) {
    origin.disk().setQuota(100);
    for (App app : List.of(App.start(origin), App.start(origin))) {
      app.failure(app.db().ready(), Code.QUOTA);
    }
    assertThat(origin.now()).isLessThan(1_000);
    origin.assertNoLeaks();

    origin.disk().setQuota(1 << 20);
    assertThat(App.open(origin).rows()).isEmpty();
  }

  @Simulate(seeds = 2)
  void withoutOpfsCallsAreRefusedAndNotKeptInMemory(Origin origin) {
    origin.world().removeOpfs();
    App a = App.start(origin);
    assertThat(a.failure(a.insert(1), Code.STORAGE_UNAVAILABLE).applied()).isEqualTo(Applied.NO);
  }

  @Simulate(seeds = 20)
  void afterEveryWayThatAnOwnerCanGoAnotherTabIsAnsweredWithinASecond(Origin origin) {
    List<Consumer<App>> ways =
        new ArrayList<>(
            List.of(
                app -> app.tab().close(),
                app -> app.tab().crash(),
                app -> app.tab().reload(),
                app -> app.tab().navigateAway(),
                app -> app.tab().killWorkers(),
                app -> app.db().close()));
    if (origin.world().profile() == Profile.CHROMIUM) {
      ways.add(app -> app.tab().freeze());
    }
    App caller = App.start(origin, options -> DatabaseOptions.of(null));
    App owner = App.open(origin);
    long count = 0;
    for (Consumer<App> way : ways) {
      App standby = App.open(origin);
      standby.tab().hideForLong();
      double began = origin.now();

      way.accept(owner);

      assertThat(caller.scalar(App.INCREMENT)).isEqualTo(++count);
      assertThat(origin.now() - began).isLessThan(1_000);
      if (owner.tab().isActive()) {
        owner.tab().close();
      }
      standby.tab().show();
      standby.awaitStatus(Status.OWNER);
      owner = standby;
    }
  }

  @Simulate(seeds = 10, profiles = Profile.CHROMIUM)
  void anOwnerThatComesBackFromTheCacheIsAFollower(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);

    a.tab().navigateAway();
    origin.runUntil(() -> b.db().status() == Status.OWNER, 1_000);
    origin.await(b.insert("b"));
    assertThat(a.tab().isCached()).isTrue();
    a.tab().back();

    assertThat(a.rows()).containsExactly("b");
    assertThat(a.db().status()).isEqualTo(Status.FOLLOWER);
  }

  @Simulate(seeds = 20, profiles = Profile.CHROMIUM)
  void aFrozenOrCachedStandbyIsPassedOver(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    App c = App.open(origin);
    if (origin.seed() % 2 == 0) {
      b.tab().freeze();
    } else {
      b.tab().navigateAway();
    }

    a.tab().close();

    origin.runUntil(() -> c.db().status() == Status.OWNER, 1_000);
    assertThat(b.tab().isCached()).isEqualTo(origin.seed() % 2 == 1);
  }

  @Simulate(seeds = 20)
  void aPageThatFrozeWithAGrantItNeverSawIsPassedOver(Origin origin) {
    Topic topic = Topic.database("notes");
    String lock = origin.seed() % 4 < 2 ? topic.ownerLock() : topic.standbyLock();
    EmulatedTab frozen = origin.open();
    origin.await(frozen.platform().locks().request(lock, Mode.EXCLUSIVE, Policy.WAIT).granted());
    frozen.freeze();
    App a = App.start(origin);
    App b = App.start(origin);
    App c = App.start(origin);
    double began = origin.now();

    origin.await(c.insert("through"));

    assertThat(origin.now() - began).isBetween(900.0, 2_000.0);
    origin.runFor(1_000);
    assertThat(a.tab().workerCount() + b.tab().workerCount() + c.tab().workerCount()).isEqualTo(2);
  }

  @Simulate(seeds = 6)
  void callsToASuspendedOwnerFailByTheirDeadlineAndSayWhy(Origin origin) {
    App a = App.open(origin);
    App b = App.start(origin, options -> options.withTimeout(3_000)).ready();
    a.tab().suspend();
    double began = origin.now();

    BatonException error = b.failure(b.insert("late"), Code.TIMEOUT);

    assertThat(error).hasMessageContaining("suspended");
    assertThat(error.applied()).isEqualTo(Applied.UNKNOWN);
    assertThat(origin.now() - began).isBetween(3_000.0, 3_100.0);
    a.tab().resume();
    origin.await(b.insert("after"));
  }

  @Simulate(seeds = 6)
  void filesThatNeverComeFreeGiveFileBusy(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().setGhostTime(path -> 45_000);
    a.tab().crash();
    origin.runFor(500);

    assertThat(b.failure(b.insert(1), Code.FILE_BUSY)).hasMessageContaining("has its files open");
    assertThat(b.rows()).isEmpty();
  }

  @Simulate(seeds = 6)
  void aWorkerThatIsMissingOrThrowsGivesAnErrorThatNamesTheCause(Origin origin) {
    Platform page = origin.open().platform();
    Worker.Factory throwing =
        Origin.worker(
            page,
            worker -> {
              throw new IllegalStateException("no wasm here");
            });
    Database missing = Database.open(page, "a", DatabaseOptions.of(Origin.missingWorker(page)));
    Database broken = Database.open(page, "b", DatabaseOptions.of(throwing));

    assertThat(origin.awaitError(missing.run("SELECT 1"))).hasMessageContaining("did not load");
    assertThat(origin.awaitError(broken.run("SELECT 1"))).hasMessageContaining("no wasm here");
    origin.await(missing.close());
    origin.await(broken.close());
    origin.assertNoLeaks();
  }

  @Simulate(seeds = 10)
  void aTabWithNoWorkerFollowsAndItsCallsFailOnlyWhileNobodyCanOwn(Origin origin) {
    App a = App.open(origin);
    EmulatedTab tab = origin.open();
    DatabaseOptions options = DatabaseOptions.of(Origin.missingWorker(tab.platform()));
    App b = new App(origin, tab, Database.open(tab.platform(), "notes", options)).ready();
    origin.await(b.insert("b"));

    a.tab().close();
    origin.runFor(100);

    assertThat(b.failure(b.insert("c"), Code.WORKER_FAILED)).hasMessageContaining("did not load");
    App.open(origin);
    origin.await(b.insert("c"));
  }

  @Simulate(seeds = 6)
  void aCallerThatCannotOwnLearnsThatItsOwnerHasGone(Origin origin) {
    App a = App.open(origin);
    App caller = App.start(origin, options -> DatabaseOptions.of(null)).ready();
    a.tab().crash();

    assertThat(caller.failure(caller.insert(1), Code.TIMEOUT))
        .hasMessageContaining("No tab has answered as its owner");
    assertThat(caller.db().status()).isEqualTo(Status.CONNECTING);
    assertThat(caller.failure(caller.insert(2), Code.TIMEOUT).applied()).isEqualTo(Applied.NO);
  }

  @Simulate(seeds = 10)
  void theOnlyTabRestartsAWorkerThatDiedOrSpins(Origin origin) {
    App a = App.open(origin);
    a.tab().killWorkers();
    assertThat(a.scalar(App.INCREMENT)).isEqualTo(1L);
    a.tab().spinWorkers();
    assertThat(a.scalar(App.INCREMENT)).isEqualTo(2L);
  }

  @Simulate(seeds = 2)
  void aLongStatementIsNotTakenForAHang(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    double began = origin.now();

    Object count =
        b.scalar(
            "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 1000000)"
                + " SELECT count(*) FROM c");

    assertThat(count).isEqualTo(1_000_000L);
    assertThat(origin.now() - began).isGreaterThan(14_000);
    assertThat(a.db().status()).isEqualTo(Status.OWNER);
  }

  @Simulate(seeds = 20)
  void afterSiteDataIsClearedWritesStopWithinASecondAndEveryTabIsTold(Origin origin) {
    List<App> apps = List.of(App.open(origin), App.open(origin), App.open(origin));
    double[] acknowledgedAt = {0};
    origin.disk().setFlushTime(20);
    Promise<Void> writing =
        Promise.loop(
            () ->
                apps.get(1)
                    .db()
                    .run(App.INCREMENT)
                    .map(n -> (acknowledgedAt[0] = origin.now()) > 0));
    origin.runFor(origin.random().nextInt(1_000));

    origin.world().clearStorage();
    double clearedAt = origin.now();

    apps.get(1).failure(writing, Code.STORAGE_CLEARED);
    assertThat(acknowledgedAt[0] - clearedAt).isLessThan(1_000);
    apps.forEach(app -> app.failure(app.insert(1), Code.STORAGE_CLEARED));
    assertThat(App.open(origin).scalar("SELECT n FROM counter")).isEqualTo(0L);
  }

  @Simulate(seeds = 10)
  void siteDataClearedDuringAHandoverLetsNoOldCallIntoTheNewFiles(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().setGhostTime(path -> 1_000);
    a.tab().crash();
    Promise<Result> old = b.insert("old");
    origin.runFor(500);

    origin.world().clearStorage();

    b.failure(old, Code.STORAGE_CLEARED);
    assertThat(App.open(origin).rows()).isEmpty();
  }

  @Simulate(seeds = 20)
  void withoutASharedWorkerOrWhenItDiesCallsStillArriveInOrder(Origin origin) {
    if (origin.seed() % 4 < 2) {
      origin.world().removeSharedWorker();
    }
    App.open(origin);
    App b = App.open(origin);
    origin.after(origin.random().nextDouble(20), origin.world()::killSharedWorkers);
    for (long i = 0; i < 40; i++) {
      b.insert(i);
      origin.runFor(0.5);
    }
    assertThat(b.rows()).isEqualTo(LongStream.range(0, 40).boxed().toList());
  }

  @Simulate(seeds = 6)
  void aTabWithANewerWireFormatWinsAndAnOlderOneIsToldOfOurs(Origin origin) {
    App a = App.open(origin);
    Platform other = origin.open().platform();
    Port lobby = other.channels().broadcast(Topic.database("notes").lobby());
    List<Object> heard = new ArrayList<>();
    lobby.listen((message, none) -> heard.add(message.toJava()));

    lobby.post(other.values().of(List.of(1, -1, true, 0, "fields of an older format")));
    origin.await(a.insert("still here"));
    origin.runFor(100);
    assertThat(heard).contains(List.of(2.0, -1.0, true, 1.0));

    lobby.post(other.values().of(List.of(3, -1, true, 0, Map.of("a newer", "format"))));
    a.awaitStatus(Status.OUTDATED);
    a.failure(a.insert("too late"), Code.OUTDATED);
    origin.assertNoLeaks();
  }

  @Simulate(seeds = 1)
  void openingAndClosingAThousandTimesLeavesNothingBehind(Origin origin) {
    origin.trace().setOn(false);
    App owner = App.open(origin);
    Platform page = origin.open().platform();
    origin.runFor(5_000);
    Census before = origin.census();
    for (int i = 0; i < 1_000; i++) {
      if (i == 900) {
        origin.runFor(5_000);
        assertThat(origin.census()).isEqualTo(before);
        origin.await(owner.db().close());
      }
      Database db = Database.open(page, "notes", App.options(page));
      db.watch(Sql.of("SELECT n FROM counter"), rows -> {}, error -> {});
      for (int calls = i % 5; calls > 0; calls--) {
        origin.await(db.run("SELECT 1"));
      }
      origin.await(db.close());
    }
    origin.runFor(100);
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
    assertThat(origin.reported()).isEmpty();
  }
}
