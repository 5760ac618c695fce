package dev.tabbaton.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrapTest {
  private final Origin origin = new Origin(1);
  private final List<Value> replies = new ArrayList<>();

  /** A tab whose worker writes two bytes one by one, flushes, and replies. */
  private EmulatedTab writer() {
    return origin.open(
        page ->
            Origin.worker(page, TrapTest::writeAndReply)
                .start()
                .port()
                .listen((message, port) -> replies.add(message)));
  }

  private static void writeAndReply(Platform worker) {
    worker
        .files()
        .open("a/b")
        .listen(
            file -> {
              file.write(new byte[] {1}, 0, 1, 0);
              file.write(new byte[] {2}, 0, 1, 1);
              file.flush();
              worker.parent().post(worker.values().string("done"));
            },
            worker::report);
  }

  @Test
  void withNoTrapTheWorkerWritesAndReplies() {
    EmulatedTab tab = writer();
    origin.runUntil(() -> !replies.isEmpty());
    assertThat(origin.disk().file("a/b").contents()).containsExactly(1, 2);
    assertThat(origin.census()).isEqualTo(new Census(0, 1, 0, 0, 0, 1));
    tab.close();
    origin.runFor(100);
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
  }

  @Test
  void aCrashAtTheSecondWriteLeavesOnlyTheFirst() {
    EmulatedTab tab = writer();
    origin.at(Point.WRITE).in(tab).nth(2).run(tab::crash);
    origin.runFor(100);
    assertThat(origin.disk().file("a/b").contents()).containsExactly(1);
  }

  @Test
  void aDeathBetweenFlushAndReplyKeepsTheDataAndLosesTheReply() {
    EmulatedTab tab = writer();
    Trap trap = origin.at(Point.POST).after(Point.FLUSHED).run(tab::killWorkers);
    origin.runFor(100);
    origin.world().powerLoss();
    assertThat(trap.hasFired()).isTrue();
    assertThat(origin.disk().file("a/b").contents()).containsExactly(1, 2);
    assertThat(replies).isEmpty();
  }

  @Test
  void aCrashBeforeDeliveryHidesTheMessage() {
    EmulatedTab tab = writer();
    Trap trap = origin.at(Point.DELIVERY).in(tab).run(tab::crash);
    origin.runFor(100);
    assertThat(trap.hasFired()).isTrue();
    assertThat(replies).isEmpty();
  }
}
