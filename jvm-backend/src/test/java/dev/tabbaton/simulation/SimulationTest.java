package dev.tabbaton.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Run;
import dev.tabbaton.emulator.Simulator;
import dev.tabbaton.emulator.model.Point;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final int SEEDS = 3000;
  private static final Simulator SIMULATOR = Simulation.onAllProfiles(new Simulation());
  private static Sweep sweep;

  @BeforeAll
  static void sweep() throws InterruptedException {
    sweep = Sweep.of(SIMULATOR, 0, SEEDS);
  }

  @Test
  void theLibraryKeepsItsPromisesOnEverySeed() {
    assertThat(sweep.failures).withFailMessage(() -> sweep.report(SIMULATOR)).isEmpty();
  }

  @Test
  void everyFaultAndTheRarePathsAreReached() {
    assertThat(sweep.counters.keySet())
        .containsAll(Stream.of(Fault.values()).map(fault -> "fault " + fault).toList())
        .containsAll(Stream.of(Point.values()).map(point -> "a fault strikes at " + point).toList())
        .contains(
            "a busy worker outlives its terminate()",
            "a database is deleted",
            "a full database is shrunk",
            "a flush meets an I/O error",
            "a read meets an I/O error",
            "a truncation meets an I/O error",
            "a write meets an I/O error",
            "handles die of an I/O error",
            "a fencing token refuses a write",
            "a fetch is repeated with its idempotency key",
            "a hidden tab is suspended",
            "a message is lost on a silent port",
            "a read pauses",
            "a write pauses",
            "a lock is stolen",
            "a lock queue stalls",
            "a message is lost with its sender",
            "a message outlives its sender",
            "a newer tab migrates under older ones",
            "a page returns from the back/forward cache",
            "a power loss drops a write",
            "a write resolves with an earlier owner's result",
            "a stalled lease holder is replaced",
            "a write is short",
            "a write meets the quota",
            "an idempotent call runs again",
            "an import replaces the database",
            "an open meets a ghost",
            "an unknown write was applied",
            "an unknown write was not applied",
            "an upload resumes from the server's offset",
            "an upload starts over for want of a verdict",
            "a finish hook is asked again",
            "two pages meet through the shared worker",
            "a call rejects with FILE_BUSY",
            "a call rejects with LOCK_LOST",
            "a call rejects with OUTDATED",
            "a call rejects with OWNER_LOST",
            "a call rejects with QUOTA",
            "a call rejects with SQL",
            "a call rejects with STORAGE_CLEARED",
            "a call rejects with TIMEOUT");
  }

  @Test
  void aSeedHasThreeTabsFiftyCallsAndTwoFaults() {
    for (long seed = 0; seed < 30; seed++) {
      Run run = SIMULATOR.trace(seed);
      assertThat(run.trace()).anyMatch(entry -> entry.tab().equals("tab C"));
      assertThat(run.trace()).anyMatch(entry -> entry.text().startsWith("makes call 50:"));
      assertThat(run.faults()).hasSizeGreaterThanOrEqualTo(2);
    }
  }

  @Test
  void aSeedGivesTheSameTraceEveryTimeAndTracingChangesNothing() {
    for (long seed = 0; seed < 60; seed++) {
      Run first = SIMULATOR.trace(seed);
      assertThat(first.trace()).hasSizeGreaterThan(100).isEqualTo(SIMULATOR.trace(seed).trace());
      assertThat(first.counters()).isEqualTo(SIMULATOR.run(seed).counters());
    }
  }

  @Test
  void aDatabaseInIndexedDbKeepsItsPromisesOnEverySeed() throws InterruptedException {
    Simulator simulator = Simulation.onAllProfiles(new Simulation.InIndexedDb());
    Sweep sweep = Sweep.of(simulator, 0, 600);

    assertThat(sweep.failures)
        .withFailMessage(() -> sweep.report(simulator, "--indexeddb"))
        .isEmpty();
    assertThat(sweep.counters)
        .containsKeys(
            "a fault strikes at RECORD",
            "a deletion hangs behind a dead worker's connection",
            "a fault strikes at RECORDED",
            "an IndexedDB transaction meets an I/O error",
            "a write resolves with an earlier owner's result",
            "an import replaces the database",
            "a call rejects with QUOTA",
            "a call rejects with STORAGE_CLEARED")
        .doesNotContainKey("a fault strikes at WRITE");
  }

  @Test
  void theOutboxKeepsItsPromisesOnEverySeed() throws InterruptedException {
    Simulator simulator = Simulation.onAllProfiles(new Simulation.OfOutbox());

    Sweep sweep = Sweep.of(simulator, 0, 300);

    assertThat(sweep.failures).withFailMessage(() -> sweep.report(simulator, "--outbox")).isEmpty();
    assertThat(sweep.counters)
        .containsKeys(
            "a reply is lost",
            "a request hangs",
            "an edit is repeated with its key",
            "a refused edit is retried",
            "a refused edit is discarded",
            "a backup of an outbox is restored");
  }
}
