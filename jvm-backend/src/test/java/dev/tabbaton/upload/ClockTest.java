package dev.tabbaton.upload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;

/** What each tab lists when the wall clock is set by days, on half of the seeds backwards. */
class ClockTest {
  private static final byte[] FILE = App.bytes(3_000, 1);
  private static final double DAYS = 3 * 86_400_000.0;

  private static double jump(Origin origin) {
    return origin.seed() % 8 < 4 ? DAYS : -DAYS;
  }

  @Simulate(seeds = 8)
  void aTabThatSleptThroughAWholeUploadListsIt(Origin origin) {
    App app = new App(origin);
    App.Page sleeper = app.open();
    App.Page sender = app.open();
    origin.runFor(100);
    sleeper.tab.freeze();

    origin.world().shiftWallClock(jump(origin));
    sender.add("a", FILE);
    sender.until(Upload.State.DONE);
    origin.world().shiftWallClock(jump(origin));
    origin.runFor(20_000);
    sleeper.tab.resume();

    origin.runFor(1_000);
    assertThat(sleeper.only().state()).isEqualTo(Upload.State.DONE);
  }

  @Simulate(seeds = 8)
  void aTabThatOpensLaterDoesNotListIt(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    sender.add("a", FILE);
    sender.until(Upload.State.DONE);

    origin.world().shiftWallClock(jump(origin));
    App.Page later = app.open();

    origin.runFor(20_000);
    assertThat(later.uploads.list()).isEmpty();
  }

  @Simulate(seeds = 8)
  void aFinishedUploadStaysListedThoughItsRecordExpiresEarly(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    sender.add("a", FILE);
    sender.until(Upload.State.DONE);
    origin.runFor(100);
    sender.tab.freeze();

    origin.world().shiftWallClock(jump(origin));
    app.open();
    origin.runFor(1_000);
    origin.world().shiftWallClock(-jump(origin));
    sender.tab.resume();

    origin.runFor(20_000);
    assertThat(sender.only().state()).isEqualTo(Upload.State.DONE);
  }

  @Simulate(seeds = 8)
  void aFinishedUploadThatIsCancelledLeavesEveryListAndInTheEndTheStorage(Origin origin) {
    App app = new App(origin);
    App.Page sender = app.open();
    App.Page other = app.open();
    String id = sender.add("a", FILE);
    other.until(Upload.State.DONE).tab.freeze();

    origin.world().shiftWallClock(jump(origin));
    origin.await(sender.uploads.cancel(id));
    other.tab.resume();

    origin.runFor(1_000);
    assertThat(sender.uploads.list()).isEmpty();
    assertThat(other.uploads.list()).isEmpty();
    origin.runFor(3_610_000);
    assertThat(origin.await(other.platform.records().list("upload"))).isEmpty();
    assertThat(app.server.abandoned).isEmpty();
  }

  @Simulate(seeds = 8)
  void uploadsAreRestoredInTheOrderInWhichTheyWereAdded(Origin origin) {
    App app = new App(origin);
    app.server.chunkTime = 10_000;
    App.Page page = app.open();
    page.add("first", FILE);
    origin.world().shiftWallClock(jump(origin));
    page.add("second", FILE);
    origin.runFor(100);
    origin.world().killBrowser();

    App.Page later = app.open();

    origin.runFor(100);
    assertThat(later.uploads.list()).map(Upload::name).containsExactly("first", "second");
  }
}
