package dev.tabbaton.upload;

import static dev.tabbaton.upload.FakeServer.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.upload.FakeServer.Call;
import java.util.List;

/** What follows each kind of answer: a pause, smaller chunks, a new address or the end. */
class RefusalTest {
  private static final byte[] FILE = App.bytes(5_000, 1);
  private static final byte[] LARGE = App.bytes(700_000, 2);
  private static final int KIB = 1024;

  private static App withLargeChunks(Origin origin) {
    App app = new App(origin);
    app.chunkSize = 512 * KIB;
    app.server.anyChunkSize = true;
    return app;
  }

  private static List<Long> lengths(App app) {
    return app.server.calls("PATCH").stream().map(call -> call.length() / KIB).toList();
  }

  @Simulate(seeds = 6)
  void anAnswerToCreatingThatWillNotChangeFailsAtOnce(Origin origin) {
    App app = new App(origin);
    int status = List.of(409, 501, 404).get((int) (origin.seed() % 3));
    app.server.gate = call -> refusal(status);
    App.Page page = app.open();

    page.add("a", FILE);

    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status " + status);
    assertThat(app.server.calls).hasSize(1);
  }

  @Simulate(seeds = 4)
  void aConflictFailsOnlyIfItStays(Origin origin) {
    App app = new App(origin);
    app.server.gate =
        call ->
            call.length() > 0
                    && (call.name().equals("taken") || app.server.calls("PATCH").size() % 3 > 0)
                ? refusal(409)
                : null;
    App.Page page = app.open();
    page.add("a", FILE);
    page.until(Upload.State.DONE);
    app.server.calls.clear();

    page.add("taken", FILE);

    origin.runUntil(() -> page.uploads.list().get(1).state() == Upload.State.FAILED);
    assertThat(app.server.calls("PATCH")).hasSize(5);
  }

  @Simulate(seeds = 6)
  void uploadsThatKeepFailingLetOthersByAndThenKeepToTheirSlots(Origin origin) {
    App app = new App(origin);
    app.settings = options -> options.atATime(1);
    RuntimeException error =
        List.of(refusal(500), refusal(423), new IllegalStateException("Blocked."))
            .get((int) (origin.seed() % 3));
    app.server.gate = call -> call.length() > 0 && !call.name().equals("good") ? error : null;
    App.Page page = app.open();
    List.of("a", "b", "good").forEach(name -> page.add(name, FILE));

    origin.runFor(15_000);
    assertThat(page.uploads.list())
        .map(Upload::state)
        .containsExactly(Upload.State.UPLOADING, Upload.State.UPLOADING, Upload.State.DONE);
    app.server.gate = call -> null;
    app.server.chunkTime = 10_000;
    app.server.calls.clear();
    origin.runFor(180_000);

    page.until(Upload.State.DONE);
    List<Call> sent = app.server.calls("PATCH");
    assertThat(sent).hasSize(10);
    assertThat(sent.subList(0, 5)).map(Call::name).containsOnly(sent.get(0).name());
  }

  @Simulate(seeds = 4)
  void aServerThatIsDownIsNotTriedByTheWholeQueue(Origin origin) {
    App app = new App(origin);
    app.settings = options -> options.atATime(1);
    app.server.gate =
        call -> origin.seed() % 2 == 0 ? refusal(503) : new IllegalStateException("No network.");
    App.Page page = app.open();
    List.of("a", "b").forEach(name -> page.add(name, FILE));

    origin.runFor(120_000);

    assertThat(app.server.calls).hasSizeBetween(5, 15).map(Call::name).containsOnly("a");
  }

  @Simulate(seeds = 4)
  void aRefusedAddressIsGivenUpOnResumeButOnlyForANewOne(Origin origin) {
    App app = new App(origin);
    String id = app.interrupt("a", FILE);
    app.server.gate = call -> refusal(403);
    App.Page page = app.open().until(Upload.State.FAILED);
    assertThat(app.server.calls("POST")).hasSize(1);

    origin.await(page.uploads.resume(id));
    origin.runUntil(() -> app.server.calls("POST").size() == 2);
    assertThat(page.until(Upload.State.FAILED).only().url()).isEqualTo("/files/0");
    app.server.gate = call -> call.url().equals("/files/0") ? refusal(403) : null;
    origin.await(app.open().until(Upload.State.FAILED).uploads.resume(id));

    assertThat(page.until(Upload.State.DONE).only().url()).isEqualTo("/files/1");
    assertThat(app.server.contents().get(1)).isEqualTo(FILE);
  }

  @Simulate(seeds = 4)
  void retryAfterIsWaitedOutForAnHourAtMost(Origin origin) {
    App app = new App(origin, true);
    double asked = origin.seed() % 2 == 0 ? 120_000 : 1e12;
    app.server.gate =
        call ->
            app.server.calls.size() == 1
                ? new Transport.Refusal(429, new IllegalStateException("Later."), asked)
                : null;
    App.Page page = app.open();
    page.add("a", FILE);

    origin.runFor(Math.min(asked, 3_600_000) - 1_000);
    assertThat(app.server.calls).hasSize(1);
    origin.runFor(5_000);

    assertThat(page.only().state()).isEqualTo(Upload.State.DONE);
  }

  @Simulate(seeds = 4)
  void aSuccessThatStoresNothingIsFollowedByGrowingPauses(Origin origin) {
    App app = new App(origin);
    app.server.dropsChunks = true;
    App.Page page = app.open();
    page.add("a", FILE);

    origin.runFor(60_000);
    assertThat(app.server.calls("PATCH")).hasSizeBetween(5, 10);
    assertThat(page.only().error()).hasMessageContaining("stored no more");
    app.server.dropsChunks = false;

    page.until(Upload.State.DONE);
  }

  @Simulate(seeds = 4)
  void chunksShrinkUntilTheyPassAndLaterUploadsStartThereForAWhile(Origin origin) {
    App app = withLargeChunks(origin);
    RuntimeException error =
        origin.seed() % 2 == 0 ? refusal(413) : new IllegalStateException("Reset.");
    app.server.gate = call -> call.length() > 200_000 ? error : null;
    App.Page page = app.open();

    page.add("a", LARGE);
    page.until(Upload.State.DONE);
    assertThat(lengths(app)).startsWith(512L, 256L, 128L, 128L);
    app.server.calls.clear();
    page.add("b", LARGE);
    page.until(Upload.State.DONE);
    assertThat(lengths(app)).startsWith(128L);
    app.server.calls.clear();
    origin.runFor(600_000);
    page.add("c", LARGE);
    page.until(Upload.State.DONE);

    assertThat(lengths(app)).startsWith(512L);
    assertThat(app.server.contents()).containsExactly(LARGE, LARGE, LARGE);
  }

  @Simulate(seeds = 4)
  void aFileThatIsTooLargeInAnyChunksFailsAndLeavesOthersTheirChunks(Origin origin) {
    App app = withLargeChunks(origin);
    app.server.gate = call -> call.length() > 0 && call.name().equals("a") ? refusal(413) : null;
    App.Page page = app.open();

    page.add("a", LARGE);
    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 413");
    page.add("b", LARGE);

    origin.runUntil(() -> page.uploads.list().get(1).state() == Upload.State.DONE);
    assertThat(lengths(app)).containsExactly(512L, 256L, 128L, 64L, 512L, 171L);
  }

  @Simulate(seeds = 4)
  void aHookThatFindsTheFileTooLargeDoesNotGetItAgain(Origin origin) {
    App app = withLargeChunks(origin);
    app.server.judgesAgain = false;
    app.server.verdicts.add(413);
    App.Page page = app.open();

    page.add("a", LARGE);

    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 413");
    assertThat(app.server.bytesOffered).isEqualTo(LARGE.length);
  }

  @Simulate(seeds = 4)
  void aLowerChunkSizeReachesAStoredUploadOnlyIfItsTransportAllowsThat(Origin origin) {
    App app = new App(origin);
    app.server.anyChunkSize = origin.seed() % 2 == 0;
    app.interrupt("a", FILE);
    app.chunkSize = 500;
    app.server.gate = call -> call.length() > 500 ? refusal(413) : null;
    app.server.calls.clear();

    app.open().until(app.server.anyChunkSize ? Upload.State.DONE : Upload.State.FAILED);

    assertThat(app.server.calls("PATCH"))
        .map(Call::length)
        .containsOnly(app.server.anyChunkSize ? 500L : 1_000L);
  }
}
