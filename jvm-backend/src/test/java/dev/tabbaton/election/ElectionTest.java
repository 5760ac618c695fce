package dev.tabbaton.election;

import static dev.tabbaton.emulator.Staging.bringBack;
import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

class ElectionTest {
  /** Tabs whose page script stands for election. */
  private static final class Candidates {
    final Origin origin;
    final Map<Platform, Election> elections = new HashMap<>();
    final List<Election.Term> terms = new ArrayList<>();
    int mostLeaders;

    Candidates(Origin origin) {
      this.origin = origin;
    }

    EmulatedTab open() {
      EmulatedTab tab =
          origin.open(page -> elections.put(page, Election.join(new Locks(page), "x", this::lead)));
      origin.runFor(100);
      return tab;
    }

    Promise<Void> lead(Election.Term term) {
      terms.add(term);
      mostLeaders = Math.max(mostLeaders, leaders().size());
      return Promise.done();
    }

    Election of(EmulatedTab tab) {
      return elections.get(tab.platform());
    }

    List<EmulatedTab> leaders() {
      return origin.tabs().stream()
          .filter(tab -> Origin.contextOf(tab.platform()).isAlive() && of(tab).isLeader())
          .toList();
    }
  }

  private static final List<Consumer<EmulatedTab>> WAYS_TO_GO =
      List.of(
          EmulatedTab::close,
          EmulatedTab::crash,
          EmulatedTab::reload,
          EmulatedTab::freeze,
          EmulatedTab::navigateAway);

  @Simulate(seeds = 25, profiles = CHROMIUM)
  void howeverTheLeaderGoesALongHiddenTabLeadsWithinASecond(Origin origin) {
    Candidates tabs = new Candidates(origin);
    EmulatedTab a = tabs.open();
    EmulatedTab b = tabs.open();
    b.hideForLong();
    origin.runFor(5000);

    WAYS_TO_GO.get(Math.floorMod(origin.seed(), WAYS_TO_GO.size())).accept(a);

    origin.runUntil(tabs.of(b)::isLeader, 1000);
    assertThat(tabs.terms).extracting(Election.Term::number).containsExactly(1L, 2L);
  }

  @Simulate(seeds = 10, profiles = CHROMIUM)
  void aLeaderThatWasCachedComesBackAsAFollowerAndCanLeadAgain(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Candidates tabs = new Candidates(origin);
    EmulatedTab a = tabs.open();
    EmulatedTab b = tabs.open();
    List<Boolean> heard = new ArrayList<>();
    tabs.of(a).subscribe(() -> heard.add(tabs.of(a).isLeader()));

    a.navigateAway();
    origin.runFor(1000);
    assertThat(a.isCached()).isTrue();
    assertThat(tabs.terms.get(0).signal().isAborted()).isTrue();
    a.back();
    origin.runFor(1000);

    assertThat(tabs.leaders()).containsExactly(b);
    b.close();
    origin.runUntil(tabs.of(a)::isLeader, 1000);
    assertThat(heard).containsExactly(false, true);
  }

  @Simulate(seeds = 10, profiles = CHROMIUM)
  void followersThatAreFrozenOrCachedArePassedOver(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Candidates tabs = new Candidates(origin);
    EmulatedTab a = tabs.open();
    tabs.open().freeze();
    tabs.open().navigateAway();
    EmulatedTab d = tabs.open();

    a.close();

    origin.runUntil(tabs.of(d)::isLeader, 1000);
  }

  @Simulate(seeds = 10)
  void resigningPassesTheLeadOnAndClosingLeavesForGood(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Candidates tabs = new Candidates(origin);
    EmulatedTab a = tabs.open();
    EmulatedTab b = tabs.open();

    tabs.of(a).resign();
    assertThat(tabs.of(a).isLeader()).isFalse();
    origin.runFor(200);
    assertThat(tabs.leaders()).containsExactly(b);
    origin.await(tabs.of(b).close());
    origin.runFor(200);
    tabs.of(a).resign();
    origin.runFor(200);

    assertThat(tabs.leaders()).containsExactly(a);
    assertThat(tabs.terms)
        .extracting(term -> term.signal().isAborted())
        .containsExactly(true, true, true, false);
  }

  @Simulate(seeds = 4)
  void aLeadThatThrowsEndsItsTermIsReportedAndDoesNotSpin(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    RuntimeException bug = new IllegalStateException("bug");
    List<Election.Term> terms = new ArrayList<>();
    Election.join(
        new Locks(origin.open().platform()),
        "x",
        term -> {
          terms.add(term);
          throw bug;
        });

    origin.runFor(60_000);

    assertThat(terms).hasSizeBetween(5, 10).allMatch(term -> term.signal().reason() == bug);
    assertThat(origin.reported()).hasSameSizeAs(terms).containsOnly(bug);
  }

  @Simulate(seeds = 2)
  void anIdleLeaderAndFollowerHaveNoTimers(Origin origin) {
    Candidates tabs = new Candidates(origin);
    tabs.open();
    tabs.open();

    origin.runFor(2000);

    assertThat(origin.census().timers()).isZero();
  }

  @Simulate(seeds = 60, profiles = CHROMIUM)
  void whateverTabsDoAtMostOneLeadsTermsGrowAndOneLeadsInTheEnd(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Random random = new Random(origin.seed());
    Candidates tabs = new Candidates(origin);
    for (int i = 0; i < 60; i++) {
      while (origin.tabs().size() < 3) {
        tabs.open();
      }
      EmulatedTab tab = origin.tabs().get(random.nextInt(3));
      int roll = random.nextInt(20);
      if (!tab.isActive()) {
        bringBack(tab);
      } else if (roll == 0) {
        origin.world().killBrowser();
      } else if (roll < 8) {
        tabs.of(tab).resign();
      } else {
        WAYS_TO_GO.get(random.nextInt(WAYS_TO_GO.size())).accept(tab);
      }
      origin.runFor(random.nextBoolean() ? random.nextDouble(10) : random.nextDouble(2000));
    }
    origin.tabs().forEach(Staging::bringBack);
    tabs.open();
    origin.runFor(10_000);

    assertThat(tabs.leaders()).hasSize(1);
    assertThat(tabs.mostLeaders).isEqualTo(1);
    assertThat(tabs.terms.stream().map(Election.Term::number).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(origin.reported()).isEmpty();
  }
}
