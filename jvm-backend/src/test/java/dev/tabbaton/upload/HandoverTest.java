package dev.tabbaton.upload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Which tab sends an upload. */
class HandoverTest {
  private static final byte[] FILE = App.bytes(20_000, 1);

  @Simulate(seeds = 20)
  void ofTwoTabsThatRestoreAnUploadOneSendsAndTheOtherShowsItAndTakesOver(Origin origin) {
    App app = new App(origin);
    app.interrupt("a", FILE);
    List<App.Page> pages = new ArrayList<>(List.of(app.open(), app.open()));
    app.untilStored(14_000);
    pages.sort(Comparator.comparing(page -> page.only().state()));
    assertThat(pages)
        .map(page -> page.only().state())
        .containsExactly(Upload.State.UPLOADING, Upload.State.ELSEWHERE);
    assertThat(pages.get(1).only().sent()).isGreaterThanOrEqualTo(12_000);

    pages.get(0).tab.close();

    assertThat(pages.get(1).until(Upload.State.DONE).only().url()).isEqualTo("/files/0");
    assertThat(app.server.contents()).containsExactly(FILE);
    assertThat(app.server.overlaps).isZero();
    assertThat(app.server.bytesOffered).isLessThanOrEqualTo(FILE.length + 2 * FakeServer.CHUNK);
  }

  @Simulate(seeds = 6)
  void aTabThatOpensDuringASlowChunkShowsTheProgressSoFar(Origin origin) {
    App app = new App(origin);
    app.server.chunkTime = 50_000;
    App.Page early = app.open();
    App.Page sender = app.open();
    sender.add("a", FILE);
    origin.runFor(1_000);

    App.Page late = app.open();
    origin.runFor(1_000);

    assertThat(List.of(sender, early, late)).map(page -> page.only().sent()).containsOnly(500L);
  }

  @Simulate(seeds = 10)
  void ofThreeFilesOnlyTheTwoUnfinishedAreResumed(Origin origin) {
    App app = new App(origin);
    App.Page first = app.open();
    first.add("short", App.bytes(500, 2));
    first.add("a", FILE);
    first.add("b", FILE);
    origin.runUntil(() -> first.uploads.list().get(0).state() == Upload.State.DONE);
    app.untilStored(5_000);
    first.tab.crash();

    App.Page second = app.open().until(Upload.State.DONE);

    assertThat(second.uploads.list()).map(Upload::name).containsExactly("a", "b");
    assertThat(app.server.contents()).containsExactly(App.bytes(500, 2), FILE, FILE);
  }

  @Simulate(seeds = 10)
  void anOpenTabTakesOverFromAFrozenSenderWithNoStoredCopy(Origin origin) {
    App app = new App(origin);
    app.keepCopies = false;
    App.Page sender = app.open();
    sender.add("a", FILE);
    App.Page other = app.open();
    app.untilStored(5_000);

    sender.tab.freeze();
    origin.runFor(8_000);
    sender.tab.resume();

    other.until(Upload.State.DONE);
    sender.until(Upload.State.DONE);
    assertThat(app.server.contents()).containsExactly(FILE);
  }

  @Simulate(seeds = 20)
  void aNewUploadIsSentByItsOwnTabHoweverBusyTheOthersAre(Origin origin) {
    App app = new App(origin);
    app.server.chunkTime = 50_000;
    app.settings = options -> options.atATime(2);
    App.Page first = app.open();
    App.Page second = app.open();
    first.add("a", FILE);
    first.add("b", FILE);
    origin.runFor(1_000);

    second.add("c", FILE);

    assertThat(second.uploads.list())
        .map(Upload::state)
        .containsExactly(Upload.State.ELSEWHERE, Upload.State.ELSEWHERE, Upload.State.UPLOADING);
  }

  @Simulate(seeds = 20)
  void twoTabsThatAddOneFileTogetherShareOneUpload(Origin origin) {
    App app = new App(origin);
    App.Page first = app.open();
    App.Page second = app.open();
    List<Promise<Upload>> added =
        List.of(first, second, second).stream()
            .map(page -> page.uploads.add(page.file("a", FILE)))
            .toList();

    assertThat(added.stream().map(origin::await).map(Upload::id).distinct()).hasSize(1);
    first.until(Upload.State.DONE).only();
    second.until(Upload.State.DONE).only();
    assertThat(app.server.contents()).containsExactly(FILE);
  }

  @Simulate(seeds = 4)
  void anotherEndpointOrOtherMetadataIsAnotherUpload(Origin origin) {
    App app = new App(origin);
    App.Page first = app.open();
    origin.await(first.uploads.add(first.file("a", FILE), Map.of("note", "1")));
    origin.await(first.uploads.add(first.file("a", FILE), Map.of("note", "2")));
    app.endpoint = "/other";
    App.Page second = app.open();
    second.add("a", FILE);

    assertThat(first.until(Upload.State.DONE).uploads.list()).hasSize(2);
    second.until(Upload.State.DONE).only();
    assertThat(app.server.contents()).containsExactly(FILE, FILE, FILE);
  }

  @Simulate(seeds = 20)
  void anyTabCanPauseResumeAndCancel(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    App.Page other = app.open();
    String id = sender.add("a", FILE);
    app.untilStored(3_000);

    origin.await(other.uploads.pause(id));
    sender.until(Upload.State.PAUSED);
    long paused = app.server.stored();
    origin.runFor(20_000);
    assertThat(app.server.stored()).isEqualTo(paused).isLessThan(FILE.length);
    assertThat(origin.census().locks()).isZero();

    origin.await(other.uploads.resume(id));
    app.untilStored(paused + 2_000);
    origin.await(other.uploads.cancel(id));
    origin.runFor(2_000);
    assertThat(app.server.abandoned).containsExactly("/files/0");
    assertThat(sender.uploads.list()).isEmpty();
    assertThat(origin.await(other.platform.records().list("upload"))).isEmpty();
  }

  @Simulate(seeds = 10)
  void closingHandsTheUploadOnAndLeavesNothingBehind(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    App.Page other = app.open();
    sender.add("a", FILE);
    app.untilStored(3_000);

    origin.await(sender.uploads.close());
    other.until(Upload.State.UPLOADING);
    origin.await(other.uploads.close());

    origin.assertNoLeaks();
    assertThat(origin.awaitError(other.uploads.add(other.file("b", FILE))))
        .hasMessageContaining("closed");
  }

  @Simulate(seeds = 150)
  void whateverHappensToTabsEveryFileArrivesWholeByOneStreamAtATime(Origin origin) {
    App app = new App(origin);
    app.settings = options -> options.atATime(2);
    App.Page first = app.open();
    app.open();
    app.open();
    List<byte[]> files =
        List.of(
            App.bytes(60_000, 1), App.bytes(40_000, 2), App.bytes(30_001, 3), App.bytes(20_000, 4));
    files.forEach(file -> first.add("file", file));
    origin.runFor(200);

    origin
        .faults()
        .inject(
            8,
            8_000,
            Fault.CLOSE,
            Fault.CRASH,
            Fault.RELOAD,
            Fault.HIDE,
            Fault.FREEZE,
            Fault.SUSPEND,
            Fault.BACK_FORWARD_CACHE,
            Fault.SLOW_MESSAGES,
            Fault.STALLED_LOCK_QUEUE,
            Fault.POWER_LOSS);
    for (int i = 0; i < 4; i++) {
      origin.runFor(2_000);
      app.open();
    }
    origin.faults().heal();
    App.Page last = app.open();
    origin.runFor(1_000);
    origin.runUntil(
        () -> last.uploads.list().stream().allMatch(upload -> upload.state() == Upload.State.DONE));

    // A tab that dies between creating an upload and storing its address leaves an empty one.
    assertThat(app.server.contents())
        .filteredOn(object -> object.length > 0)
        .containsExactlyInAnyOrderElementsOf(files);
    if (origin.world().hasWebLocks()) {
      assertThat(app.server.overlaps).isZero();
    }
    assertThat(origin.reported()).isEmpty();
  }
}
