package dev.tabbaton.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.emulator.model.Disk;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest {
  /** Queues for a lock and holds a file, so that every fault has something to strike. */
  private static void page(Platform page) {
    if (page.locks() != null) {
      page.locks().request("x", Mode.EXCLUSIVE, Policy.WAIT);
      Origin.worker(page, worker -> worker.files().open(worker.contextId())).start();
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachFaultStrikesShowsInTheTraceAndHeals(Fault fault) {
    for (int seed = 0; seed < 20; seed++) {
      Origin origin =
          new Origin(seed, fault == Fault.SILENT_PORTS ? Profile.WEBKIT : Profile.CHROMIUM);
      origin.faults().inject(2, 1000, fault);
      for (int i = 0; i < 3; i++) {
        origin.open(FaultsTest::page);
      }
      origin.runUntil(() -> !origin.faults().isPending());
      origin.faults().heal();
      assertThat(origin.faults().struck()).containsExactly(fault, fault);
      assertThat(origin.trace().entries()).anyMatch(entry -> entry.kind() == Trace.Kind.FAULT);
      assertThat(origin.tabs()).hasSizeGreaterThanOrEqualTo(3).allMatch(EmulatedTab::isActive);
      assertThat(origin.disk().quota()).isEqualTo(Disk.LARGEST_QUOTA);
      assertThat(origin.world().locks().isStalled("x")).isFalse();
    }
  }

  @Test
  void whatATaskThrowsFailsTheTest() {
    Origin origin = new Origin(0);
    origin.open(page -> page.clock().after(1, () -> page.values().nothing().asString()));
    assertThatThrownBy(() -> origin.runFor(10)).hasMessageContaining("Uncaught in tab A");
  }

  @Test
  void aLoopThatNeverWaitsIsReported() {
    Origin origin = new Origin(0);
    origin.open(FaultsTest::loop);
    assertThatThrownBy(() -> origin.runFor(10_000)).hasMessageContaining("never waits");
  }

  private static void loop(Platform page) {
    page.clock().after(0, () -> loop(page));
  }
}
