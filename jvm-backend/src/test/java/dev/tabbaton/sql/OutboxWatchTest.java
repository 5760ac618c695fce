package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.outbox.Outbox;
import dev.tabbaton.outbox.OutboxOptions;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;

class OutboxWatchTest {
  @Simulate(seeds = 10)
  void anOutboxGoesOnAfterItsOwnWatchWasBlamedForTwoDeadWorkers(Origin origin) {
    EmulatedTab tab = origin.open();
    Platform page = tab.platform();
    boolean[] deadly = {true};
    Worker.Factory workers =
        Origin.worker(
            page,
            worker ->
                DatabaseWorker.run(
                    worker,
                    App.tampered(
                        worker,
                        "sqlite_baton_outboxes",
                        () -> {
                          if (deadly[0]) {
                            Origin.contextOf(worker).crash();
                            throw new IllegalStateException("The worker is dead.");
                          }
                        })));
    Database db = Database.open(page, "notes", DatabaseOptions.of(workers));
    List<String> pushed = new ArrayList<>();
    OutboxOptions options =
        OutboxOptions.pushing((entry, signal) -> Promise.resolved(pushed.add(entry.mutation())));
    Outbox outbox = new Outbox(new Locks(page), db, "edits", options);
    origin.runFor(20_000);
    assertThat(BatonException.is(outbox.state().error(), BatonException.Code.WORKER_FAILED))
        .isTrue();
    deadly[0] = false;

    origin.await(db.transaction(tx -> outbox.add(tx, "edit")));

    origin.runUntil(() -> pushed.contains("edit"), 60_000);
    origin.await(outbox.sync(Wait.DEFAULT));
  }
}
