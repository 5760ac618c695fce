package dev.tabbaton.locks;

import static dev.tabbaton.async.BatonException.Code.LOCK_LOST;
import static dev.tabbaton.async.BatonException.Code.MISUSE;
import static dev.tabbaton.async.BatonException.Code.TIMEOUT;
import static dev.tabbaton.emulator.Staging.failure;
import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static dev.tabbaton.locks.LockOptions.EXCLUSIVE;
import static dev.tabbaton.locks.LockOptions.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import java.util.List;

class WithLockTest {
  @Simulate(seeds = 10)
  void aTimeoutNamesTheHolderLeavesTheQueueAndStealsNothing(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder a = Holder.hold(origin, EXCLUSIVE.labelled("rebuild: 索引"));
    double start = origin.now();
    Holder b = Holder.ask(origin, EXCLUSIVE.waiting(Wait.upTo(2000)));

    assertThat(failure(origin, b.call, TIMEOUT))
        .hasMessage(
            "Timed out after 2000 ms waiting for lock \"index\", held by \"rebuild: 索引\" in another"
                + " tab.");
    assertThat(origin.now() - start).isBetween(2000.0, 2100.0);
    origin.runFor(100);
    assertThat(origin.await(b.locks.inspect()).locks().get(0).waiting()).isEmpty();
    assertThat(a.lock.signal().isAborted()).isFalse();
    a.finish();
    assertThat(b.wasGranted()).isFalse();
  }

  @Simulate(seeds = 4, profiles = CHROMIUM)
  void aFrozenHolderKeepsItsLockAndIsStillNamed(Origin origin) {
    Locks locks = new Locks(origin.open().platform());
    Promise<Void> held = new Promise<>();
    locks.withLock(
        "index",
        EXCLUSIVE.labelled("rebuild"),
        lock -> {
          held.resolve(null);
          return new Promise<Void>();
        });
    origin.await(held);
    origin.tabOf(locks.platform()).freeze();

    Holder b = Holder.ask(origin, EXCLUSIVE.waiting(Wait.upTo(500)));

    assertThat(failure(origin, b.call, TIMEOUT)).hasMessageContaining("by \"rebuild\" in another");
  }

  @Simulate(seeds = 4)
  void workThatWaitsForItsOwnLockIsToldSo(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Locks locks = new Locks(origin.open().platform());

    Promise<Void> nested =
        locks.withLock("index", outer -> locks.withLock("index", inner -> Promise.done()));

    assertThat(failure(origin, nested, TIMEOUT))
        .hasMessageContaining("30000 ms")
        .hasMessageContaining("held in this tab. Locks are not re-entrant");
  }

  @Simulate(seeds = 10)
  void aReaderWaitsBehindAQueuedWriter(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder first = Holder.hold(origin, SHARED);
    Holder second = Holder.hold(origin, SHARED);
    Holder writer = Holder.ask(origin, EXCLUSIVE);
    Holder third = Holder.ask(origin, SHARED);

    first.finish();
    origin.runFor(10_000);
    assertThat(List.of(writer, third)).noneMatch(Holder::wasGranted);
    second.finish();
    writer.grantedWithin(100);
    origin.runFor(1000);
    assertThat(third.wasGranted()).isFalse();
    writer.finish();
    third.grantedWithin(100);
  }

  @Simulate(seeds = 40)
  void readersBehindAWriterThatGivesUpJoinTheOtherReaders(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder.hold(origin, SHARED);
    Holder writer = Holder.ask(origin, EXCLUSIVE.waiting(Wait.upTo(3000)));
    List<Holder> readers =
        List.of(
            Holder.ask(origin, SHARED),
            Holder.ask(origin, SHARED),
            Holder.ask(origin, SHARED.waiting(Wait.FOREVER)));

    failure(origin, writer.call, TIMEOUT);

    origin.runUntil(() -> readers.stream().allMatch(Holder::wasGranted), 1000);
  }

  @Simulate(seeds = 4, profiles = CHROMIUM)
  void aWaiterKeepsItsDeadlineInAStallThatItCannotClear(Origin origin) {
    Holder.hold(origin, SHARED);
    Holder writer = Holder.ask(origin, EXCLUSIVE);
    origin.open().platform().locks().request("index", Mode.SHARED, Policy.WAIT);
    origin.runFor(10);
    double start = origin.now();
    Holder reader = Holder.ask(origin, SHARED.waiting(Wait.upTo(5000)));

    writer.tab.close();

    failure(origin, reader.call, TIMEOUT);
    assertThat(origin.now() - start).isBetween(5000.0, 5100.0);
  }

  @Simulate(seeds = 10)
  void aSignalEndsOnlyTheWait(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Signal signal = new Signal();
    RuntimeException reason = new RuntimeException("never mind");
    LockOptions options = EXCLUSIVE.waiting(Wait.DEFAULT.with(signal));
    Holder holder = Holder.hold(origin, options);
    Holder waiter = Holder.ask(origin, options);

    signal.abort(reason);

    assertThat(origin.awaitError(waiter.call)).isSameAs(reason);
    assertThat(holder.lock.signal().isAborted()).isFalse();
    holder.finish();
    origin.runFor(200);
    Promise<Void> late = holder.locks.withLock("index", options, lock -> Promise.done());
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
    assertThat(origin.awaitError(late)).isSameAs(reason);
  }

  @Simulate(seeds = 10)
  void aStealTellsTheHolderAndGoesAheadOfTheQueue(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder victim = Holder.hold(origin, EXCLUSIVE);
    Holder waiter = Holder.ask(origin, EXCLUSIVE);
    Holder thief = Holder.hold(origin, EXCLUSIVE.stealing());

    assertThat(failure(origin, victim.call, LOCK_LOST))
        .hasMessageContaining("stolen")
        .isSameAs(victim.lock.signal().reason());
    failure(origin, victim.lock.update(List.of(), transaction -> true), LOCK_LOST);
    victim.work.resolve("late");
    origin.runFor(1000);
    assertThat(waiter.wasGranted()).isFalse();
    thief.finish();
    waiter.grantedWithin(100);
  }

  @Simulate(seeds = 10)
  void tryLockAndAZeroTimeoutTakeOnlyAFreeLock(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder reader = Holder.hold(origin, SHARED.waiting(Wait.upTo(0)));
    Locks locks = new Locks(origin.open().platform());

    assertThat(origin.await(locks.tryLock("index", SHARED, lock -> Promise.resolved(1))))
        .isEqualTo(new Locks.Attempt<>(true, 1));
    assertThat(origin.await(locks.tryLock("index", EXCLUSIVE, lock -> Promise.resolved(2))))
        .isEqualTo(new Locks.Attempt<>(false, null));
    failure(origin, Holder.ask(origin, EXCLUSIVE.waiting(Wait.upTo(0))).call, TIMEOUT);
    reader.finish();
    assertThat(origin.await(locks.tryLock("index", EXCLUSIVE, lock -> Promise.resolved(3))))
        .isEqualTo(new Locks.Attempt<>(true, 3));
  }

  @Simulate(seeds = 4)
  void workThatThrowsFreesTheLockAndPassesItsErrorOn(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    RuntimeException bug = new IllegalStateException("bug");
    Locks locks = new Locks(origin.open().platform());

    Promise<Void> call =
        locks.withLock(
            "index",
            lock -> {
              throw bug;
            });

    assertThat(origin.awaitError(call)).isSameAs(bug);
    Holder.hold(origin, EXCLUSIVE);
  }

  @Simulate(seeds = 1)
  void aBadRequestIsRefusedWithItsCause(Origin origin) {
    Locks locks = new Locks(origin.open().platform());

    assertThat(failure(origin, locks.withLock("-x", lock -> Promise.done()), MISUSE))
        .hasMessageContaining("start with \"-\"");
    assertThat(failure(origin, Holder.ask(origin, SHARED.stealing()).call, MISUSE))
        .hasMessageContaining("exclusive");
    assertThat(failure(origin, Holder.ask(origin, SHARED.waiting(Wait.upTo(-1))).call, MISUSE))
        .hasMessageContaining("timeout");
  }

  @Simulate(seeds = 4)
  void aShortCallTakesOneLockAndOpensNoChannel(Origin origin) {
    Locks locks = new Locks(origin.open().platform());

    for (int i = 0; i < 300; i++) {
      Promise<Void> call = locks.withLock("index", EXCLUSIVE.labelled("x"), lock -> Promise.done());
      origin.runUntil(
          () -> {
            assertThat(origin.census().locks()).isLessThanOrEqualTo(1);
            assertThat(origin.census().channels()).isZero();
            return call.isSettled();
          });
    }
  }
}
