package dev.tabbaton.sql;

import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.platform.Platform;

/** Databases after a clearing, which in Chromium leaves their pages with the old locks. */
class ClearedLocksTest {
  @Simulate(seeds = 60, profiles = CHROMIUM)
  void oldConnectionsFailAndTheirPagesShareANewDatabaseWithALaterTab(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.await(a.insert("old"));

    origin.world().clearStorage();
    App again = openIn(origin, (origin.seed() % 2 == 0 ? a : b).tab());
    App later = App.start(origin);

    origin.await(again.insert("again"));
    origin.await(later.insert("later"));
    assertThat(again.rows()).containsExactly("again", "later");
    a.failure(a.insert("late"), Code.STORAGE_CLEARED);
    b.failure(b.insert("late"), Code.STORAGE_CLEARED);
  }

  @Simulate(seeds = 20)
  void aNewConnectionDoesNotJoinAnOwnerThatOpenedJustBeforeTheClearing(Origin origin) {
    App old = App.start(origin);
    origin.await(old.insert("old"));

    origin.world().clearStorage();

    assertThat(App.start(origin).rows()).isEmpty();
  }

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void anIdleConnectionFailsWithoutMakingItsFilesAnew(Origin origin) {
    App app = App.open(origin);

    origin.world().clearStorage();

    app.awaitStatus(Status.FAILED);
    origin.runFor(1_000);
    assertThat(origin.await(app.tab().platform().files().list(""))).isEmpty();
    origin.assertNoLeaks();
  }

  @Simulate(seeds = 40, profiles = CHROMIUM)
  void aDatabaseOpensWhereOnlyOtherCodeHadUsedLocks(Origin origin) {
    EmulatedTab tab = origin.open();
    origin.await(tab.platform().locks().query());
    origin.world().clearStorage();
    if (origin.seed() % 2 == 0) {
      App.open(origin);
    }

    App app = openIn(origin, tab);

    Promise<Result> write = app.insert("first");
    origin.runUntil(write::isSettled, 4_000);
    assertThat(app.rows()).containsExactly("first");
  }

  @Simulate(seeds = 40, profiles = CHROMIUM)
  void aDeletionThatWaitsForAnOldLockStartsAgain(Origin origin) {
    App stopped = App.open(origin);
    stopped.tab().suspend();
    Promise<Void> deletion = Database.delete(origin.open().platform(), "notes", Wait.DEFAULT);
    origin.runFor(3_000);

    origin.world().clearStorage();

    origin.runUntil(deletion::isSettled, 1_000);
    origin.await(deletion);
  }

  private static App openIn(Origin origin, EmulatedTab tab) {
    Platform page = tab.platform();
    return new App(origin, tab, Database.open(page, "notes", App.options(page)));
  }
}
