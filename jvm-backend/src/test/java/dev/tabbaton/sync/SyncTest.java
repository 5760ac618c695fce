package dev.tabbaton.sync;

import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Half of the seeds run without Web Locks. */
class SyncTest {
  private static final Sync.Request FORCE = Sync.Request.DEFAULT.forcing();
  private static final double DAYS = 3 * 86_400_000.0;

  /** Answers after a while with a count of the fetches so far, or fails if it has been told to. */
  private static final class Server {
    final Origin origin;
    final List<String> keys = new ArrayList<>();
    final List<Double> times = new ArrayList<>();
    final List<Signal> signals = new ArrayList<>();
    double delay = 200;
    int failures;

    Server(Origin origin) {
      this.origin = origin;
      useLeasesOnHalfTheSeeds(origin);
    }

    SyncOptions options(Platform page, double maxAge) {
      return SyncOptions.of(
          maxAge,
          attempt -> {
            keys.add(attempt.idempotencyKey());
            times.add(origin.now());
            signals.add(attempt.signal());
            int count = keys.size();
            if (failures-- > 0) {
              throw new IllegalStateException("The server is down.");
            }
            Promise<Value> answer = new Promise<>();
            page.clock().after(delay, () -> answer.resolve(page.values().number(count)));
            return answer;
          });
    }

    Sync in(EmulatedTab tab, double maxAge) {
      return new Sync(new Locks(tab.platform()), "feed", options(tab.platform(), maxAge));
    }

    Sync open() {
      return in(origin.open(), 60_000);
    }

    void untilFetches(int count) {
      origin.runUntil(() -> keys.size() == count);
    }
  }

  private static BatonException.Code codeOf(Throwable error) {
    return ((BatonException) error).code();
  }

  @Simulate(seeds = 20)
  void fiveTabsThatFindTheCacheStaleFetchOnceEvenWithNoMaxAge(Origin origin) {
    Server server = new Server(origin);
    List<Promise<Sync.Result>> runs = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      runs.add(server.in(origin.open(), 0).run());
    }

    List<Sync.Result> results = runs.stream().map(origin::await).toList();

    assertThat(server.keys).hasSize(1);
    assertThat(results).filteredOn(result -> result.status() == Sync.Status.UPDATED).hasSize(1);
    assertThat(results).allMatch(result -> result.snapshot().value().asInt() == 1);
  }

  @Simulate(seeds = 4)
  void aSnapshotIsFetchedAgainWhenItIsOldOrForcedOrFromTheFuture(Origin origin) {
    Server server = new Server(origin);
    Sync sync = server.open();
    origin.await(sync.run());

    assertThat(origin.await(sync.run()).status()).isEqualTo(Sync.Status.FRESH);
    assertThat(origin.await(sync.run(FORCE)).snapshot().version()).isEqualTo(2);
    origin.runFor(60_000);
    assertThat(origin.await(sync.run()).snapshot().version()).isEqualTo(3);
    origin.world().shiftWallClock(-3_600_000);
    assertThat(origin.await(sync.run()).snapshot().version()).isEqualTo(4);
    assertThat(server.keys).doesNotHaveDuplicates();
  }

  @Simulate(seeds = 8)
  void runsThatWaitTogetherFetchOnceThoughTheClockIsSetMeanwhile(Origin origin) {
    Server server = new Server(origin);
    server.in(origin.open(), 0).run();
    Promise<Sync.Result> waiting = server.in(origin.open(), 0).run();
    server.untilFetches(1);

    origin.world().shiftWallClock(origin.seed() % 8 < 4 ? DAYS : -DAYS);

    origin.await(waiting);
    origin.runFor(1_000);
    assertThat(server.keys).hasSize(1);
  }

  @Simulate(seeds = 4)
  void anOldSnapshotIsNotTakenForOneThatCameWhileTheRunWaited(Origin origin) {
    Server server = new Server(origin);
    origin.await(server.open().run());
    origin.runFor(120_000);
    origin.world().shiftWallClock(-DAYS);
    Promise<Sync.Result> run = server.open().run();

    origin.world().shiftWallClock(DAYS);

    assertThat(origin.await(run).status()).isEqualTo(Sync.Status.UPDATED);
  }

  @Simulate(seeds = 4)
  void settingTheClockBackDoesNotRenewASnapshotThatTheTabHasHadForLonger(Origin origin) {
    Server server = new Server(origin);
    Sync sync = server.open();
    origin.await(sync.run());
    origin.runFor(120_000);

    origin.world().shiftWallClock(-110_000);

    assertThat(origin.await(sync.run()).status()).isEqualTo(Sync.Status.UPDATED);
  }

  @Simulate(seeds = 20)
  void whenTheSyncingTabDiesExactlyOneOtherRetriesWithTheSameKey(Origin origin) {
    Server server = new Server(origin);
    EmulatedTab first = origin.open();
    server.in(first, 60_000).run();
    server.untilFetches(1);
    Promise<Sync.Result> second = server.open().run();
    Promise<Sync.Result> third = server.open().run();

    first.crash();

    assertThat(List.of(origin.await(second).status(), origin.await(third).status()))
        .containsExactlyInAnyOrder(Sync.Status.UPDATED, Sync.Status.FRESH);
    assertThat(server.keys).hasSize(2).containsOnly(server.keys.get(0));
  }

  @Simulate(seeds = 10)
  void aTabCatchesUpWhenTheNoticeOfANewVersionIsLost(Origin origin) {
    Server server = new Server(origin);
    server.delay = 0;
    Sync reader = server.open();
    EmulatedTab writer = origin.open();
    origin.runFor(100);
    origin
        .at(Point.RECORDED)
        .in(writer)
        .where(hit -> hit.subject().contains("sync:feed, sync-head"))
        .run(writer::crash);
    origin.world().delayMessages(60_000);

    server.in(writer, 0).run();

    origin.runUntil(() -> reader.state().snapshot() != null, 6_000);
    assertThat(writer.isActive()).isFalse();
  }

  @Simulate(seeds = 20)
  void otherTabsShowTheSyncAndSkipItUntilItsTabDies(Origin origin) {
    Server server = new Server(origin);
    server.delay = 100_000;
    EmulatedTab tab = origin.open();
    Sync busy = server.in(tab, 0);
    Sync early = server.open();
    busy.run();
    server.untilFetches(1);
    Sync late = server.open();

    origin.runFor(1_000);
    assertThat(busy.state().syncing()).isEqualTo(Sync.Where.HERE);
    assertThat(List.of(early, late))
        .allMatch(sync -> sync.state().syncing() == Sync.Where.ELSEWHERE);
    assertThat(origin.await(late.run(Sync.Request.DEFAULT.skipping())).status())
        .isEqualTo(Sync.Status.BUSY);
    assertThat(codeOf(origin.awaitError(late.run(FORCE.waiting(Wait.upTo(500))))))
        .isEqualTo(BatonException.Code.TIMEOUT);

    tab.crash();
    origin.runFor(8_000);
    assertThat(List.of(early, late)).allMatch(sync -> sync.state().syncing() == Sync.Where.NOWHERE);
  }

  @Simulate(seeds = 10)
  void failuresBackOffWithTheLockFreeAndKeepTheKeyUntilACommit(Origin origin) {
    Server server = new Server(origin);
    server.failures = 4;
    EmulatedTab tab = origin.open();
    Sync sync = server.in(tab, 0);
    Promise<Sync.Result> run = sync.run();
    server.untilFetches(3);
    origin.runFor(300);
    Locks other = new Locks(origin.open().platform());

    assertThat(
            origin
                .await(
                    other.tryLock(
                        "tab-baton:sync:feed", LockOptions.EXCLUSIVE, lock -> Promise.done()))
                .acquired())
        .isTrue();
    assertThat(origin.awaitError(run))
        .hasMessage("The server is down.")
        .isSameAs(sync.state().error());
    assertThat(server.times.get(3) - server.times.get(2))
        .isGreaterThan(server.times.get(1) - server.times.get(0));
    origin.await(sync.run());
    assertThat(server.keys).hasSize(5).containsOnly(server.keys.get(0));
    assertThat(sync.state().error()).isNull();
  }

  @Simulate(seeds = 10)
  void aCancelledRunRejectsWithItsReasonAndStillKeepsWhatArrives(Origin origin) {
    Server server = new Server(origin);
    Sync sync = server.open();
    Signal signal = new Signal();
    Promise<Sync.Result> run = sync.run(FORCE.waiting(Wait.DEFAULT.with(signal)));
    server.untilFetches(1);
    Throwable reason = new IllegalStateException("Never mind.");

    signal.abort(reason);

    assertThat(run.isSettled()).isTrue();
    assertThat(origin.awaitError(run)).isSameAs(reason).isSameAs(server.signals.get(0).reason());
    origin.runUntil(() -> sync.state().snapshot() != null);
    assertThat(sync.state().error()).isNull();
  }

  @Simulate(seeds = 10)
  void aHolderThatStalledPastItsLeaseCannotCommitInEitherKindOfStore(Origin origin) {
    origin.world().removeWebLocks();
    Server server = new Server(origin);
    EmulatedTab stalled = origin.open();
    List<Integer> committed = new ArrayList<>();
    Function<EmulatedTab, Sync> open =
        tab -> {
          SyncOptions options = server.options(tab.platform(), 0);
          SyncOptions.Store own =
              new SyncOptions.Store(
                  tab.platform().records(),
                  (transaction, fetched) -> {
                    committed.add(fetched.asInt());
                    return fetched;
                  });
          return new Sync(
              new Locks(tab.platform()),
              "feed",
              origin.seed() % 4 < 2 ? options : options.storedIn(own));
        };
    Promise<Sync.Result> late = open.apply(stalled).run();
    server.untilFetches(1);
    stalled.suspend();
    server.delay = 3_000;
    Promise<Sync.Result> successor = open.apply(origin.open()).run();
    server.untilFetches(2);

    stalled.resume();

    assertThat(codeOf(origin.awaitError(late))).isEqualTo(BatonException.Code.LOCK_LOST);
    Snapshot snapshot = origin.await(successor).snapshot();
    assertThat(snapshot.version()).isEqualTo(1);
    assertThat(snapshot.value().asInt()).isEqualTo(2);
    assertThat(committed).doesNotContain(1);
  }

  @Simulate(seeds = 4)
  void aValueThatCannotBeStoredFailsByNameAndLeavesTheLastSnapshot(Origin origin) {
    Platform page = origin.open().platform();
    ArrayDeque<Value> answers =
        new ArrayDeque<>(
            List.of(
                page.values().number(1),
                Origin.uncloneable(),
                page.values().bytes(new byte[50_000])));
    Sync sync =
        new Sync(
            new Locks(page),
            "feed",
            SyncOptions.of(0, attempt -> Promise.resolved(answers.remove())));
    origin.disk().setQuota(10_000);
    origin.await(sync.run());

    assertThat(codeOf(origin.awaitError(sync.run(FORCE)))).isEqualTo(BatonException.Code.MISUSE);
    assertThat(codeOf(origin.awaitError(sync.run(FORCE)))).isEqualTo(BatonException.Code.QUOTA);
    assertThat(origin.await(sync.read()).value().asInt()).isEqualTo(1);
  }

  @Simulate(seeds = 10)
  void closingCancelsRunsAndLeavesNothingBehind(Origin origin) {
    Server server = new Server(origin);
    Sync holder = server.open();
    Sync waiter = server.open();
    holder.run();
    server.untilFetches(1);
    Promise<Sync.Result> waiting = waiter.run();
    origin.runFor(100);

    origin.await(waiter.close());
    origin.await(holder.close());

    assertThat(codeOf(origin.awaitError(waiting))).isEqualTo(BatonException.Code.CLOSED);
    assertThat(codeOf(origin.awaitError(waiter.run()))).isEqualTo(BatonException.Code.CLOSED);
    origin.assertNoLeaks();
  }
}
