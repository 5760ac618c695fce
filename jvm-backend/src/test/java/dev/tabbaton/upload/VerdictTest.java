package dev.tabbaton.upload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import java.util.Collections;
import java.util.List;

/** A server may have every byte of an upload and still refuse it. */
class VerdictTest {
  private static final byte[] FILE = App.bytes(5_000, 1);

  private static void assertAccepted(App app, App.Page page, int timesSent) {
    assertThat(app.server.accepted).contains(page.until(Upload.State.DONE).only().url());
    assertThat(app.server.bytesOffered).isEqualTo((long) timesSent * FILE.length);
  }

  private static void assertPausesBetweenVerdicts(App app) {
    List<Double> times = app.server.judgedAt;
    for (int i = 1; i < times.size(); i++) {
      assertThat(times.get(i) - times.get(i - 1)).isGreaterThanOrEqualTo(250);
    }
  }

  @Simulate(seeds = 4)
  void anAcceptanceThatWasHeardIsNotAskedForAgain(Origin origin) {
    App app = new App(origin);
    App.Page page = app.open();

    page.add("a", FILE);

    assertAccepted(app, page, 1);
    assertThat(app.server.judgedAt).hasSize(1);
  }

  @Simulate(seeds = 4)
  void aHookThatFailsIsAskedAgainAfterAPauseAndNothingIsResent(Origin origin) {
    App app = new App(origin);
    app.server.verdicts.addAll(List.of(500, 503, 429, 500));
    App.Page page = app.open();

    page.add("a", FILE);

    assertAccepted(app, page, 1);
    assertPausesBetweenVerdicts(app);
  }

  @Simulate(seeds = 8)
  void aRefusalStandsThroughResumingAndAddingAgainUntilTheServerAccepts(Origin origin) {
    App app = new App(origin);
    app.server.judgesAgain = origin.seed() % 8 < 4;
    app.server.verdicts.addAll(List.of(422, 415, 403));
    App.Page page = app.open();
    String id = page.add("a", FILE);
    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 422");

    origin.await(page.uploads.resume(id));
    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 415");
    assertThat(page.add("a", FILE)).isEqualTo(id);
    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 403");
    origin.await(page.uploads.resume(id));

    assertAccepted(app, page, app.server.judgesAgain ? 1 : 4);
  }

  @Simulate(seeds = 16)
  void aSuccessorDoesNotTakeAVerdictThatNobodyHeardForAnAcceptance(Origin origin) {
    App app = new App(origin);
    app.server.judgesAgain = origin.seed() % 8 < 4;
    app.server.verdictTime = 1_000;
    app.server.verdicts.add(500);
    App.Page sender = app.open();
    App.Page next = app.open();
    sender.add("a", FILE);
    origin.runUntil(() -> !app.server.judgedAt.isEmpty());

    if (origin.seed() % 16 < 8) {
      sender.tab.crash();
    } else {
      origin.world().killBrowser();
      next = app.open();
    }

    assertAccepted(app, next, app.server.judgesAgain ? 1 : 2);
  }

  @Simulate(seeds = 4)
  void aServerThatCannotBeAskedAndNeverAcceptsFailsTheUploadWithItsOwnError(Origin origin) {
    App app = new App(origin);
    app.server.judgesAgain = false;
    app.server.chunkTime = 0;
    app.server.verdicts.addAll(Collections.nCopies(100, 500));
    App.Page page = app.open();

    page.add("a", FILE);

    assertThat(page.until(Upload.State.FAILED).only().error()).hasMessage("Status 500");
    assertThat(app.server.created).isEqualTo(4);
    assertPausesBetweenVerdicts(app);
  }

  @Simulate(seeds = 4)
  void aServerThatFailsEveryTimeItIsAskedGetsTheFileAgainInTheEnd(Origin origin) {
    App app = new App(origin);
    app.server.verdicts.addAll(Collections.nCopies(11, 500));
    App.Page page = app.open();
    page.add("a", FILE);

    origin.runFor(60_000);
    assertThat(app.server.created).isOne();
    origin.runFor(180_000);

    assertAccepted(app, page, 2);
  }

  @Simulate(seeds = 8)
  void aHookThatTakesMinutesIsWaitedForTheSecondTime(Origin origin) {
    App app = new App(origin);
    app.server.judgesAgain = origin.seed() % 8 < 4;
    app.server.verdictTime = 200_000;
    App.Page page = app.open();
    page.add("a", FILE);

    origin.runFor(300_000);

    assertAccepted(app, page, app.server.judgesAgain ? 1 : 2);
    assertThat(app.server.judgedAt).hasSize(2);
  }

  @Simulate(seeds = 4)
  void anEmptyFileThatHasAnAddressIsNotCreatedAgain(Origin origin) {
    App app = new App(origin);
    app.server.judgesAgain = false;
    App.Page sender = app.open();
    App.Page next = app.open();
    origin.at(Point.RECORD).where(hit -> hit.subject().contains("ended:")).run(sender.tab::crash);

    sender.uploads.add(sender.file("empty", new byte[0]));

    next.until(Upload.State.DONE);
    assertThat(sender.tab.isActive()).isFalse();
    assertThat(app.server.created).isOne();
  }
}
