package dev.tabbaton.locks;

import static dev.tabbaton.async.BatonException.Code.LOCK_LOST;
import static dev.tabbaton.async.BatonException.Code.QUOTA;
import static dev.tabbaton.emulator.Staging.failure;
import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static dev.tabbaton.locks.LockOptions.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.platform.Platform;
import java.util.List;

class LeasesTest {
  private static final double TAKEOVER = Leases.TERM + Leases.RENEW + Leases.GRACE + 200;
  private static final double DAYS = 3 * 86_400_000.0;

  @Simulate(seeds = 20)
  void aStalledHolderIsReplacedFencedOffAndTold(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    Holder b = Holder.ask(origin, EXCLUSIVE);

    a.tab.suspend();
    b.grantedWithin(TAKEOVER);
    origin.await(write(b, "from B"));
    a.tab.resume();

    assertThat(a.lock.signal().isAborted()).as("A has not heard yet").isFalse();
    failure(origin, write(a, "from A"), LOCK_LOST);
    failure(origin, a.call, LOCK_LOST);
    assertThat(a.lock.signal().isAborted()).isTrue();
    assertThat(b.lock.token()).isGreaterThan(a.lock.token());
    assertThat(origin.await(b.tab.platform().records().get("data")).asString()).isEqualTo("from B");
  }

  @Simulate(seeds = 6)
  void aHolderThatGetsOneTickAMinuteKeepsItsLease(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    a.tab.hideForLong();
    Holder b = Holder.ask(origin, EXCLUSIVE.waiting(Wait.FOREVER));

    origin.runFor(200_000);

    assertThat(b.wasGranted()).isFalse();
    a.finish();
    b.grantedWithin(100);
  }

  @Simulate(seeds = 6)
  void settingTheClockReplacesNobodyAliveAndSavesNobodyDead(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    Holder b = Holder.ask(origin, EXCLUSIVE.waiting(Wait.FOREVER));

    for (double shift : new double[] {3_600_000, -7_200_000, 3_600_000}) {
      origin.world().shiftWallClock(shift);
      origin.runFor(20_000);
    }
    assertThat(b.wasGranted()).isFalse();

    a.tab.crash();
    origin.world().shiftWallClock(-3_600_000);
    b.grantedWithin(TAKEOVER);
  }

  @Simulate(seeds = 4)
  void settingTheClockDoesNotShortenTheTimeForWhichAHolderMayStall(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    Holder b = Holder.ask(origin, EXCLUSIVE);
    a.tab.suspend();

    origin.world().shiftWallClock(origin.seed() % 4 < 2 ? DAYS : -DAYS);
    origin.runFor(Leases.TERM);
    a.tab.resume();

    origin.runFor(10_000);
    assertThat(b.wasGranted()).isFalse();
  }

  @Simulate(seeds = 4)
  void aHolderAnswersACallThoughTheClockHasBeenCorrectedSince(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    a.tab.suspend();
    origin.world().shiftWallClock(DAYS);
    Holder b = Holder.ask(origin, EXCLUSIVE);

    origin.world().shiftWallClock(-DAYS);
    a.tab.resume();

    origin.runFor(10_000);
    assertThat(b.wasGranted()).isFalse();
  }

  @Simulate(seeds = 4)
  void aClockThatStandsStillReplacesNobodyAliveAndSavesNobodyDead(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);
    a.tab.hideForLong();
    Holder b = Holder.ask(origin, EXCLUSIVE.waiting(Wait.FOREVER));

    for (int i = 0; i < 200; i++) {
      origin.runFor(100);
      origin.world().shiftWallClock(-100);
    }

    assertThat(b.wasGranted()).isFalse();
    a.tab.crash();
    for (int i = 0; i < TAKEOVER / 100; i++) {
      origin.runFor(100);
      origin.world().shiftWallClock(-100);
    }
    assertThat(b.wasGranted()).isTrue();
  }

  @Simulate(seeds = 4)
  void afterTheClockIsSetInspectListsTheLivingAndNotTheDead(Origin origin) {
    origin.world().removeWebLocks();
    Holder.hold(origin, EXCLUSIVE).tab.hideForLong();
    Platform doomed = origin.open().platform();
    new Locks(doomed).withLock("left", lock -> new Promise<Void>());
    origin.runFor(100);
    origin.tabOf(doomed).crash();
    Locks observer = new Locks(origin.open().platform());

    origin.world().shiftWallClock(origin.seed() % 4 < 2 ? DAYS : -DAYS);

    assertThat(origin.await(observer.inspect()).locks())
        .extracting(Inspection.LockState::name)
        .containsExactly("index");
  }

  @Simulate(seeds = 2)
  void aLeaseThatCannotBeStoredIsRefusedWithTheLibrarysOwnError(Origin origin) {
    origin.world().removeWebLocks();
    origin.disk().setQuota(1);

    assertThat(failure(origin, Holder.ask(origin, EXCLUSIVE).call, QUOTA))
        .hasMessageContaining("lock \"index\"");
  }

  @Simulate(seeds = 6)
  void tryLockGetsALeaseLeftByADeadBrowserWithAHigherToken(Origin origin) {
    origin.world().removeWebLocks();
    Holder before = Holder.hold(origin, EXCLUSIVE);
    origin.world().killBrowser();
    origin.runFor(10_000);

    Locks locks = new Locks(origin.open().platform());
    Locks.Attempt<Long> attempt =
        origin.await(locks.tryLock("index", EXCLUSIVE, lock -> Promise.resolved(lock.token())));

    assertThat(attempt.value()).isGreaterThan(before.lock.token());
    assertThat(origin.await(locks.platform().records().list(LeaseRecord.PREFIX))).isEmpty();
  }

  @Simulate(seeds = 4)
  void aHolderLearnsThatSiteDataWasCleared(Origin origin) {
    origin.world().removeWebLocks();
    Holder a = Holder.hold(origin, EXCLUSIVE);

    origin.world().clearStorage();

    origin.runUntil(a.call::isSettled, Leases.RENEW + 100);
    failure(origin, a.call, LOCK_LOST);
  }

  @Simulate(seeds = 4)
  void capabilitiesTellWhichKindOfLockThereIs(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder a = Holder.hold(origin, EXCLUSIVE);

    boolean nativeLocks = origin.await(a.locks.capabilities()).nativeLocks();

    assertThat(nativeLocks).isEqualTo(origin.seed() % 4 < 2).isEqualTo(a.lock.token() == 0);
  }

  private static Promise<Boolean> write(Holder holder, String text) {
    Platform platform = holder.tab.platform();
    return holder.lock.update(
        List.of(),
        transaction -> {
          transaction.put("data", platform.values().string(text));
          return true;
        });
  }
}
