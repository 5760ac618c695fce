package dev.tabbaton.locks;

import static dev.tabbaton.async.BatonException.Code.LOCK_LOST;
import static dev.tabbaton.async.BatonException.Code.STORAGE_CLEARED;
import static dev.tabbaton.async.BatonException.Code.TIMEOUT;
import static dev.tabbaton.emulator.Staging.failure;
import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static dev.tabbaton.emulator.model.Profile.FIREFOX;
import static dev.tabbaton.locks.LockOptions.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.election.Election;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.internal.util.LastingLocks;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.RenewableLocks;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

class ClearedLocksTest {
  @Simulate(seeds = 40, profiles = CHROMIUM)
  void aHolderIsToldAndItsNextLockExcludesALaterTab(Origin origin) {
    Holder a = Holder.hold(origin, EXCLUSIVE);

    origin.world().clearStorage();

    assertThat(failure(origin, a.call, LOCK_LOST)).hasMessageContaining("site data was cleared");
    a.locks.withLock("index", lock -> new Promise<Void>());
    origin.runFor(300);
    assertThat(isFree(origin)).isFalse();
  }

  @Simulate(seeds = 200, profiles = CHROMIUM)
  void aLeaderOutlastsTwoClearingsInQuickSuccession(Origin origin) {
    Election election =
        Election.join(new Locks(origin.open().platform()), "x", term -> Promise.done());
    origin.runUntil(election::isLeader);

    origin.world().clearStorage();
    origin.runFor(origin.random().nextDouble(origin.seed() % 2 == 0 ? 4 : 300));
    origin.world().clearStorage();
    origin.runFor(500);

    Election later =
        Election.join(new Locks(origin.open().platform()), "x", term -> Promise.done());
    origin.runFor(100);
    assertThat(List.of(election.isLeader(), later.isLeader())).containsExactly(true, false);
  }

  @Simulate(seeds = 10, profiles = FIREFOX)
  void whereLocksAreKeptAHolderKeepsItsOwn(Origin origin) {
    Holder a = Holder.hold(origin, EXCLUSIVE);

    origin.world().clearStorage();

    assertThat(isFree(origin)).isFalse();
    a.finish();
  }

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void aWaiterQueuesBehindTheNewHolderAndKeepsItsDeadline(Origin origin) {
    origin.await(take(origin.open().platform().locks()).granted());
    double askedAt = origin.now();
    Holder waiter = Holder.ask(origin, EXCLUSIVE.waiting(Wait.upTo(3_000)).labelled("waiter"));
    origin.runFor(1_000);
    waiter.tab.suspend();

    origin.world().clearStorage();
    Holder later = Holder.hold(origin, EXCLUSIVE.labelled("later"));
    waiter.tab.resume();

    assertThat(failure(origin, waiter.call, TIMEOUT)).hasMessageContaining("held by \"later\"");
    assertThat(origin.now() - askedAt).isBetween(3_000.0, 3_300.0);
    later.finish();
  }

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void aFrozenHolderIsToldWhenItResumes(Origin origin) {
    Holder a = Holder.hold(origin, EXCLUSIVE);
    a.tab.freeze();
    origin.world().clearStorage();
    origin.runFor(60_000);

    a.tab.resume();

    origin.runUntil(a.lock.signal()::isAborted, 100);
  }

  @Simulate(seeds = 10, profiles = CHROMIUM)
  void aWorkerThatUsedLocksGetsNoMore(Origin origin) {
    Promise<Platform> started = new Promise<>();
    Origin.worker(origin.open().platform(), started::resolve).start();
    Locks locks = new Locks(origin.await(started));
    Promise<Void> held = locks.withLock("index", lock -> new Promise<>());
    origin.runFor(100);

    origin.world().clearStorage();

    failure(origin, held, LOCK_LOST);
    failure(origin, locks.withLock("index", lock -> Promise.done()), STORAGE_CLEARED);
  }

  @Simulate(seeds = 40, profiles = CHROMIUM)
  void aRequestWaitsForLocksThatComeLongAfterTheSign(Origin origin) {
    Request again = askAfterAnEarlySign(origin);
    origin.runFor(origin.random().nextDouble(900));
    assertThat(again.granted().isSettled()).isFalse();

    origin.world().clearStorage();

    origin.await(again.granted());
    assertThat(isFree(origin)).isFalse();
  }

  @Simulate(seeds = 10, profiles = CHROMIUM)
  void afterASignThatNothingFollowsTheOldLocksServeAgain(Origin origin) {
    Request again = askAfterAnEarlySign(origin);

    origin.runUntil(again.granted()::isSettled, 1_500);

    assertThat(isFree(origin)).isFalse();
  }

  /** The emulator clears all at once, but Chromium closes its IndexedDB connections first. */
  private static Request askAfterAnEarlySign(Origin origin) {
    Platform page = origin.open().platform();
    List<Runnable> watches = new ArrayList<>();
    InvocationHandler noting =
        (proxy, method, arguments) -> {
          if (method.getName().equals("watch")) {
            watches.add((Runnable) arguments[0]);
          }
          return method.invoke(page.locks(), arguments);
        };
    Class<?>[] port = {RenewableLocks.class};
    LockManager locks =
        new LastingLocks(
            page, (RenewableLocks) Proxy.newProxyInstance(port[0].getClassLoader(), port, noting));
    Request first = take(locks);
    origin.await(first.granted());
    watches.get(0).run();
    assertThat(first.isCleared()).isTrue();
    return take(locks);
  }

  private static Request take(LockManager locks) {
    return locks.request("index", Mode.EXCLUSIVE, Policy.WAIT);
  }

  private static boolean isFree(Origin origin) {
    LockManager later = origin.open().platform().locks();
    return origin.await(later.request("index", Mode.EXCLUSIVE, Policy.IF_AVAILABLE).granted());
  }
}
