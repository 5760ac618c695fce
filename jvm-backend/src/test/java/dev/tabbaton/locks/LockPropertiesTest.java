package dev.tabbaton.locks;

import static dev.tabbaton.emulator.Staging.bringBack;
import static dev.tabbaton.emulator.Staging.failure;
import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.election.Election;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;

class LockPropertiesTest {
  private record Held(Platform page, Lock lock) {}

  private record Call(Platform page, Promise<?> result) {}

  @Simulate(seeds = 120)
  void whateverTabsDoHoldersExcludeEachOtherEveryCallSettlesAndNothingIsLeft(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Random random = new Random(origin.seed());
    Map<Platform, Locks> pages = new HashMap<>();
    List<EmulatedTab> tabs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      tabs.add(origin.open(page -> pages.put(page, new Locks(page))));
    }
    List<Held> holders = new ArrayList<>();
    List<Call> calls = new ArrayList<>();
    List<String> overlaps = new ArrayList<>();
    int[] grants = {0};

    for (int i = 0; i < 150; i++) {
      EmulatedTab tab = tabs.get(random.nextInt(tabs.size()));
      Platform page = tab.platform();
      if (!tab.isActive()) {
        bringBack(tab);
      } else if (random.nextInt(4) == 0) {
        disturb(tab, random);
      } else {
        Signal signal = new Signal();
        if (random.nextInt(6) == 0) {
          page.clock().after(random.nextInt(60), () -> signal.abort(new CancellationException()));
        }
        LockOptions options =
            (random.nextBoolean() ? LockOptions.SHARED : LockOptions.EXCLUSIVE)
                .waiting(new Wait(random.nextInt(4) * 1500, signal))
                .labelled("call " + i);
        Promise<Void> call =
            pages
                .get(page)
                .withLock(
                    "lock " + random.nextInt(2),
                    random.nextInt(4) == 0 ? options.yielding() : options,
                    lock -> {
                      grants[0]++;
                      holders.stream()
                          .filter(other -> excludes(other, lock))
                          .forEach(other -> overlaps.add(lock.name() + " at " + origin.now()));
                      Held held = new Held(page, lock);
                      holders.add(held);
                      Promise<Void> done = new Promise<>();
                      page.clock().after(random.nextInt(150), () -> done.resolve(null));
                      return done.always(() -> holders.remove(held));
                    });
        calls.add(new Call(page, call));
      }
      origin.runFor(random.nextInt(150));
    }
    tabs.forEach(Staging::bringBack);
    origin.runFor(30_000);

    assertThat(overlaps).isEmpty();
    assertThat(grants[0]).isPositive();
    for (Call call : calls) {
      assertThat(call.result().isSettled() || !Origin.contextOf(call.page()).isAlive()).isTrue();
      call.result()
          .listen(
              value -> {},
              error ->
                  assertThat(error)
                      .isInstanceOfAny(BatonException.class, CancellationException.class));
    }
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
  }

  @Simulate(from = 1, seeds = 2)
  void aThousandRoundsOfEverythingLeaveNothingBehind(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Locks locks = new Locks(origin.open().platform());
    LockOptions options = LockOptions.EXCLUSIVE.labelled("round");

    for (int i = 0; i < 1000; i++) {
      Election election = Election.join(locks, "leader", term -> Promise.done());
      if (i % 2 == 0) {
        origin.runUntil(election::isLeader);
      }
      Promise<Void> impatient =
          locks.withLock(
              "a",
              options,
              lock -> locks.withLock("a", options.waiting(Wait.upTo(80)), x -> Promise.done()));
      failure(origin, impatient, BatonException.Code.TIMEOUT);
      origin.await(locks.tryLock("b" + i, options, lock -> Promise.done()));
      origin.await(locks.once("c" + i % 10, Wait.DEFAULT, lock -> Promise.done()));
      origin.await(locks.priorityLock("d").foreground(Wait.DEFAULT, lock -> Promise.done()));
      origin.await(
          locks.priorityLock("d").background(List.of(1), Wait.DEFAULT, (s, l) -> Promise.done()));
      origin.await(election.close());
      origin.await(Election.join(locks, "leader", term -> Promise.done()).close());
    }
    origin.runFor(200);

    assertThat(origin.census()).isEqualTo(Census.NOTHING);
    assertThat(origin.await(locks.platform().records().list(LeaseRecord.PREFIX))).isEmpty();
  }

  /** A frozen leaseholder may be replaced; it is fenced off instead. */
  private static boolean excludes(Held other, Lock lock) {
    return other.lock().name().equals(lock.name())
        && (lock.mode() == Mode.EXCLUSIVE || other.lock().mode() == Mode.EXCLUSIVE)
        && !other.lock().signal().isAborted()
        && Origin.contextOf(other.page()).isAlive()
        && (lock.token() <= other.lock().token()
            || Origin.contextOf(other.page()).tab().isActive());
  }

  private static void disturb(EmulatedTab tab, Random random) {
    List<Runnable> verbs =
        List.of(
            tab::crash,
            tab::reload,
            tab::freeze,
            tab::hide,
            tab::show,
            tab::navigateAway,
            tab::navigateAwayCached);
    verbs.get(random.nextInt(verbs.size())).run();
  }
}
