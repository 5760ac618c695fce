package dev.tabbaton.locks;

import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class PriorityLockTest {
  @Simulate(seeds = 20)
  void foregroundWorkWaitsForOneStepAtMostAndBackgroundWorkStillFinishes(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    List<String> log = new ArrayList<>();
    List<Promise<Void>> jobs = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      EmulatedTab hidden = origin.open();
      hidden.hide();
      jobs.add(
          lockIn(hidden)
              .background(steps(10), Wait.DEFAULT, (step, lock) -> take(origin, log, "step")));
    }
    PriorityLock visible = lockIn(origin.open());

    for (int i = 0; i < 4; i++) {
      origin.runFor(700);
      int before = log.size();
      origin.await(visible.foreground(Wait.DEFAULT, lock -> take(origin, log, "read")));
      assertThat(log.subList(before, log.size()).indexOf("read")).isBetween(0, 1);
    }

    jobs.forEach(origin::await);
    assertThat(log).filteredOn("step"::equals).hasSize(30);
  }

  @Simulate(seeds = 6)
  void foregroundWorkOvertakesAStepThatQueuedFirst(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    List<String> log = new ArrayList<>();
    Holder holder = Holder.hold(origin, LockOptions.EXCLUSIVE);
    Promise<Void> job =
        lockIn(origin.open())
            .background(steps(1), Wait.DEFAULT, (step, lock) -> take(origin, log, "step"));
    origin.runFor(100);
    lockIn(origin.open()).foreground(Wait.DEFAULT, lock -> take(origin, log, "read"));
    origin.runFor(100);

    holder.finish();

    origin.await(job);
    assertThat(log).containsExactly("read", "step");
  }

  @Simulate(seeds = 4)
  void endlessForegroundWorkDoesNotStarveTheBackground(Origin origin) {
    List<String> log = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      PriorityLock busy = lockIn(origin.open());
      Promise.loop(
          () -> busy.foreground(Wait.DEFAULT, lock -> take(origin, log, "read")).map(x -> true));
    }

    origin.await(
        lockIn(origin.open())
            .background(steps(3), Wait.DEFAULT, (step, lock) -> take(origin, log, "step")));

    assertThat(log).filteredOn("step"::equals).hasSize(3);
    assertThat(log).filteredOn("read"::equals).hasSizeGreaterThan(30);
  }

  @Simulate(seeds = 2)
  void aSignalStopsBackgroundWorkBetweenSteps(Origin origin) {
    Signal stop = new Signal();
    RuntimeException reason = new RuntimeException("enough");
    List<Integer> done = new ArrayList<>();

    Promise<Void> job =
        lockIn(origin.open())
            .background(
                steps(5),
                Wait.DEFAULT.with(stop),
                (step, lock) -> {
                  done.add(step);
                  if (step == 1) {
                    stop.abort(reason);
                  }
                  return Promise.done();
                });

    assertThat(origin.awaitError(job)).isSameAs(reason);
    assertThat(done).containsExactly(0, 1);
  }

  private static PriorityLock lockIn(EmulatedTab tab) {
    return new Locks(tab.platform()).priorityLock("index");
  }

  private static List<Integer> steps(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  /** Work that takes 200 ms. */
  private static Promise<Void> take(Origin origin, List<String> log, String what) {
    Promise<Void> done = new Promise<>();
    log.add(what);
    origin.after(200, () -> done.resolve(null));
    return done;
  }
}
