package dev.tabbaton.sql;

import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.election.Election;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;

class PrerenderTest {
  private static final double UNSEEN = 120_000;

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void aFirstWriteWaitsForThePageToBeShown(Origin origin) {
    App other = origin.seed() % 2 == 0 ? App.open(origin) : null;
    EmulatedTab tab = origin.prerender(page -> {});
    Platform page = tab.platform();
    App app = new App(origin, tab, Database.open(page, "notes", App.options(page)));
    Promise<Result> write = app.insert("first");
    origin.runFor(UNSEEN);
    assertThat(write.isSettled() || app.db().ready().isSettled()).isFalse();

    tab.activate();

    origin.await(app.db().ready());
    origin.await(write);
    assertThat(app.rows()).containsExactly("first");
    assertThat(app.db().status()).isEqualTo(other == null ? Status.OWNER : Status.FOLLOWER);
  }

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void anUnseenPageTakesNoLockAndItsDeadlinesStartWhenItIsShown(Origin origin) {
    if (origin.seed() % 2 == 0) {
      origin.world().removeWebLocks();
    }
    new Locks(origin.open().platform()).withLock("taken", lock -> new Promise<Void>());
    EmulatedTab tab = origin.prerender(page -> {});
    Locks locks = new Locks(tab.platform());
    Election election = Election.join(locks, "poller", term -> Promise.done());
    Promise<Boolean> once = locks.once("setup", Wait.DEFAULT, lock -> Promise.done());
    Promise<Void> taken = locks.withLock("taken", lock -> Promise.done());
    origin.runFor(UNSEEN);
    assertThat(election.isLeader() || once.isSettled() || taken.isSettled()).isFalse();

    tab.activate();
    double shownAt = origin.now();

    assertThat(origin.await(once)).isTrue();
    origin.runUntil(election::isLeader, 1_000);
    Staging.failure(origin, taken, Code.TIMEOUT);
    assertThat(origin.now() - shownAt).isBetween(30_000.0, 30_500.0);
  }

  @Simulate(seeds = 4, profiles = CHROMIUM)
  void whatWasClosedUnseenLeavesNothingOnceThePageIsShown(Origin origin) {
    EmulatedTab tab = origin.prerender(page -> {});
    Platform page = tab.platform();
    Database db = Database.open(page, "notes", App.options(page));
    origin.runFor(1_000);
    origin.await(db.close());

    tab.activate();

    origin.assertNoLeaks();
    assertThat(origin.census().timers()).isZero();
  }
}
