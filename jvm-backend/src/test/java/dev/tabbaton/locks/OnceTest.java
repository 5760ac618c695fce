package dev.tabbaton.locks;

import static dev.tabbaton.emulator.Staging.failure;
import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import java.util.List;
import java.util.stream.Stream;

class OnceTest {
  @Simulate(seeds = 20)
  void oneOfFiveTabsRunsItAndNobodyDoesAfterARestart(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    int[] runs = {0};
    List<Promise<Boolean>> calls =
        Stream.generate(() -> once(origin.open(), runs, Promise.done())).limit(5).toList();

    assertThat(calls.stream().map(origin::await)).containsOnlyOnce(true);
    origin.world().killBrowser();
    assertThat(origin.await(once(origin.open(), runs, Promise.done()))).isFalse();
    assertThat(runs[0]).isEqualTo(1);
  }

  @Simulate(seeds = 10)
  void theNextCallerRunsItIfItThrowsOrItsTabDies(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    int[] runs = {0};
    RuntimeException bug = new IllegalStateException("bug");
    assertThat(origin.awaitError(once(origin.open(), runs, Promise.rejected(bug)))).isSameAs(bug);
    EmulatedTab doomed = origin.open();
    once(doomed, runs, new Promise<>());
    origin.runUntil(() -> runs[0] == 2);
    Promise<Boolean> third = once(origin.open(), runs, Promise.done());
    origin.runFor(1000);
    assertThat(third.isSettled()).isFalse();

    doomed.crash();

    assertThat(origin.await(third)).isTrue();
    assertThat(runs[0]).isEqualTo(3);
  }

  private static Promise<Boolean> once(EmulatedTab tab, int[] runs, Promise<Void> outcome) {
    return new Locks(tab.platform())
        .once(
            "import",
            Wait.DEFAULT,
            lock -> {
              runs[0]++;
              return outcome;
            });
  }

  @Simulate(seeds = 2)
  void aCompletionThatCannotBeStoredFailsWithTheLibrarysOwnError(Origin origin) {
    origin.disk().setQuota(1);
    Locks locks = new Locks(origin.open().platform());

    Promise<Boolean> run = locks.once("seed", Wait.DEFAULT, lock -> Promise.done());

    assertThat(failure(origin, run, BatonException.Code.QUOTA))
        .hasMessageContaining("once \"seed\"");
  }
}
