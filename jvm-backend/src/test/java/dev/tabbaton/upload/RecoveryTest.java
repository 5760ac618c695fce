package dev.tabbaton.upload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;

/** What an upload does when the server, the storage or the file lets it down. */
class RecoveryTest {
  private static final byte[] FILE = App.bytes(20_000, 1);
  private static final String SCOPE = UploadStore.field("files") + UploadStore.field("/files");

  @Simulate(seeds = 4)
  void aResumeThatIsRefusedOrUnansweredKeepsItsProgressAndTriesAgain(Origin origin) {
    App app = new App(origin);
    app.interrupt("a", FILE);
    app.server.refusals.addAll(List.of(401, 409, 423, 429, 500, 503, 0, -1));
    App.Page page = app.open();

    origin.runUntil(() -> app.server.refusals.size() == 5);
    assertThat(page.only().error()).hasMessage("Status 409");
    assertThat(page.until(Upload.State.DONE).only().error()).isNull();
    assertThat(app.server.contents()).containsExactly(FILE);
    assertThat(app.server.bytesOffered).isLessThanOrEqualTo(FILE.length + FakeServer.CHUNK);
  }

  @Simulate(seeds = 8)
  void anUploadThatTheServerHasForgottenStartsOver(Origin origin) {
    App app = new App(origin);
    app.interrupt("a", FILE);
    app.server.refusals.add(origin.seed() % 8 < 4 ? 404 : 410);

    assertThat(app.open().until(Upload.State.DONE).only().url()).isEqualTo("/files/1");
    assertThat(app.server.contents().get(1)).isEqualTo(FILE);
  }

  @Simulate(seeds = 6)
  void aLastingRefusalFailsInEveryTabUntilItIsResumed(Origin origin) {
    App app = new App(origin);
    String id = app.interrupt("a", FILE);
    app.server.refusals.add(403);
    List<App.Page> pages = List.of(app.open(), app.open());

    for (App.Page page : pages) {
      assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 403");
    }
    origin.await(pages.get(0).uploads.resume(id));
    pages.get(1).until(Upload.State.DONE);
    assertThat(app.server.contents()).containsExactly(FILE);
  }

  @Simulate(seeds = 6)
  void withNoCopyItNeedsItsFileAndOnlyTheSameBytesContinueIt(Origin origin) {
    App app = new App(origin);
    app.keepCopies = false;
    String id = app.interrupt("a", FILE);
    App.Page page = app.open().until(Upload.State.NEEDS_FILE);
    byte[] edited = FILE.clone();
    edited[origin.random().nextInt(edited.length)]++;

    assertThat(page.add("a", edited)).isNotEqualTo(id);
    assertThat(page.add("a", FILE)).isEqualTo(id);

    page.until(Upload.State.DONE);
    assertThat(app.server.contents()).containsExactly(FILE, edited);
    assertThat(app.server.bytesOffered).isLessThanOrEqualTo(2L * FILE.length + FakeServer.CHUNK);
  }

  @Simulate(seeds = 4)
  void aLargeFileEditedBetweenItsSamplesIsNotSplicedEvenWithTheSameDate(Origin origin) {
    App app = new App(origin);
    app.keepCopies = false;
    app.chunkSize = 250_000;
    byte[] large = App.bytes(5_000_000, 5);
    String id = app.interrupt("a", large);
    App.Page page = app.open().until(Upload.State.NEEDS_FILE);
    byte[] edited = large.clone();
    edited[100_000]++;

    assertThat(page.add("a", edited)).isNotEqualTo(id);
    assertThat(page.add("a", large)).isEqualTo(id);
  }

  @Simulate(seeds = 4)
  void aHandleResumesAfterARestartOnceItMayBeReadUnlessItsFileChanged(Origin origin) {
    App app = new App(origin, true);
    app.keepCopies = false;
    App.Page first = app.open();
    List<String> ids = new ArrayList<>();
    for (String name : List.of("kept", "edited")) {
      origin.disk().createFile(name).replace(FILE);
      Blob bytes = origin.await(first.platform.files().read(name));
      ids.add(
          origin
              .await(
                  first.uploads.add(
                      new UploadFile(name, "", 0, bytes, first.platform.values().string(name))))
              .id());
    }
    app.untilStored(8_000);
    origin.world().killBrowser();
    origin.disk().file("edited").replace(App.bytes(FILE.length, 9));
    app.handlesNeedPermission = true;
    App.Page page = app.open().until(Upload.State.NEEDS_FILE);

    ids.forEach(id -> origin.await(page.uploads.resume(id)));

    origin.runFor(10_000);
    assertThat(page.uploads.list())
        .map(Upload::state)
        .containsExactly(Upload.State.DONE, Upload.State.NEEDS_FILE);
    assertThat(app.server.contents().get(0)).isEqualTo(FILE);
  }

  @Simulate(seeds = 4)
  void aFileThatChangesWhileItIsSentStopsItsUpload(Origin origin) {
    App app = new App(origin, true);
    app.keepCopies = false;
    App.Page page = app.open();
    origin.disk().createFile("a").replace(FILE);
    origin.await(
        page.uploads.add(new UploadFile("a", origin.await(page.platform.files().read("a")))));
    app.untilStored(4_000);

    origin.disk().file("a").replace(App.bytes(FILE.length, 9));

    page.until(Upload.State.NEEDS_FILE);
    assertThat(FILE).startsWith(app.server.contents().get(0));
  }

  @Simulate(seeds = 6)
  void aNewUploadGoesAheadAndCanBePausedWhenNothingCanBeStored(Origin origin) {
    App app = new App(origin);
    origin.disk().setQuota(1);
    App.Page page = app.open();
    String id = page.add("a", FILE);
    app.untilStored(2_000);

    origin.await(page.uploads.pause(id));
    assertThat(page.only().state()).isEqualTo(Upload.State.PAUSED);
    origin.await(page.uploads.resume(id));

    page.until(Upload.State.DONE);
    assertThat(app.server.contents()).containsExactly(FILE);
  }

  @Simulate(seeds = 40)
  void aNewUploadWhosePageFreezesBeforeItIsRecordedIsRecordedAfterwards(Origin origin) {
    App app = new App(origin, true);
    App.Page page = app.open();
    Promise<Upload> added = page.uploads.add(page.file("a", FILE));
    origin.runUntil(() -> origin.census().locks() > 0);
    origin.runFor(origin.random().nextDouble(2));
    page.tab.freeze();
    origin.runFor(100);
    page.tab.resume();
    origin.await(added);
    app.untilStored(8_000);

    page.tab.close();

    app.open().until(Upload.State.DONE);
    assertThat(app.server.contents()).contains(FILE);
  }

  @Simulate(seeds = 6)
  void aCopyGoesAtTheEndEvenIfItsTabDiesJustThenAndTheRecordAnHourLater(Origin origin) {
    App app = new App(origin);
    App.Page page = app.open();
    page.add("a", FILE);
    app.untilStored(5_000);
    assertThat(origin.disk().usage()).isGreaterThan(FILE.length);
    origin
        .at(Point.RECORD)
        .where(hit -> hit.subject().startsWith("upload-copy"))
        .run(page.tab::crash);
    origin.runUntil(() -> !page.tab.isActive());

    App.Page next = app.open();
    origin.runFor(1_000);
    assertThat(origin.disk().usage()).isLessThan(1_000);
    next.tab.close();
    origin.world().shiftWallClock(3_600_000);
    App.Page later = app.open();
    origin.runFor(1_000);
    assertThat(origin.await(later.platform.records().list("upload"))).isEmpty();
  }

  @Simulate(seeds = 4)
  void manyFilesQueueAndAllArriveEmptyOnesToo(Origin origin) {
    App app = new App(origin);
    App.Page page = app.open();
    int[] most = {0};
    page.uploads.subscribe(
        () ->
            most[0] =
                Math.max(
                    most[0],
                    (int)
                        page.uploads.list().stream()
                            .filter(upload -> upload.state() == Upload.State.UPLOADING)
                            .count()));
    List<Promise<Upload>> added = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      added.add(page.uploads.add(page.file("файл " + i, App.bytes(i * 50, i))));
    }
    added.forEach(origin::await);

    List<Upload> done = page.until(Upload.State.DONE).uploads.list();

    assertThat(most[0]).isEqualTo(5);
    assertThat(done)
        .hasSize(60)
        .allMatch(upload -> app.server.objects.get(upload.url()).size() == upload.size());
    origin.runFor(20_000);
    assertThat(page.uploads.list()).isSameAs(done);
  }

  /** Marks a record as a later release would, without touching the rest of it. */
  private static void raiseFormat(Origin origin, String key) {
    Platform page = origin.open().platform();
    origin.await(
        page.records()
            .update(
                List.of(key),
                transaction -> {
                  Value old = transaction.get(key);
                  var later = page.values().object();
                  old.keys().forEach(name -> later.put(name, old.get(name)));
                  transaction.put(key, later.put("format", 2));
                  return true;
                }));
  }

  private static Value only(Origin origin, String prefix) {
    List<Value> found = origin.await(origin.open().platform().records().list(prefix));
    assertThat(found).as(prefix).hasSize(1);
    return found.get(0);
  }

  @Simulate(seeds = 4)
  void theCopyOfAnUploadThatALaterReleaseTookOverIsLeftAlone(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    sender.add("a", FILE);
    app.untilStored(5_000);

    raiseFormat(
        origin, "upload:" + SCOPE + "open:" + only(origin, "upload:").get("slot").asString());
    origin.runUntil(() -> sender.uploads.list().isEmpty());
    app.open();
    origin.runFor(10_000);

    assertThat(only(origin, "upload-copy:").get("bytes").asBlob().size()).isEqualTo(FILE.length);
  }

  @Simulate(seeds = 4)
  void aCopyInALaterFormatIsLeftAloneEvenWithNoRecordInSight(Origin origin) {
    App app = new App(origin);
    String id = app.interrupt("a", FILE);
    String record = "upload:" + SCOPE + "open:" + only(origin, "upload:").get("slot").asString();
    raiseFormat(origin, "upload-copy:" + SCOPE + id);
    origin.await(
        origin
            .open()
            .platform()
            .records()
            .update(
                List.of(),
                transaction -> {
                  transaction.delete(record);
                  return true;
                }));

    app.open();
    origin.runFor(10_000);

    assertThat(only(origin, "upload-copy:").get("bytes").asBlob().size()).isEqualTo(FILE.length);
  }
}
