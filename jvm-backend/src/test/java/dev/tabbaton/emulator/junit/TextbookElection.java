package dev.tabbaton.emulator.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Worker;

/** The example in docs/simulator.md. It fails, and {@link SimulateTest} checks how. */
class TextbookElection {
  @Simulate(seeds = 1000)
  void theLeaderCanOpenTheFile(Origin origin) {
    origin.open(TextbookElection::page);
    origin.open(TextbookElection::page);
    origin.faults().inject(4, 500, Fault.CLOSE, Fault.RELOAD, Fault.HIDE, Fault.DUPLICATE);
    origin.runFor(2000);
    assertThat(origin.reported()).withFailMessage("The leader could not open the file.").isEmpty();
  }

  static void page(Platform page) {
    Worker.Factory workers = Origin.worker(page, TextbookElection::worker);
    Worker worker = workers.start();
    LockManager.Request leader = page.locks().request("leader", Mode.EXCLUSIVE, Policy.WAIT);
    leader.granted().listen(yes -> worker.port().post(page.values().string("lead")), page::report);
  }

  static void worker(Platform worker) {
    worker
        .parent()
        .listen((lead, port) -> worker.files().open("notes.db").listen(file -> {}, worker::report));
  }
}
