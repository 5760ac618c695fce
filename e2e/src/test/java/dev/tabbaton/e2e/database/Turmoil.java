package dev.tabbaton.e2e.database;

import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Eight tabs of traffic and transfers, and the random blows that the soak deals them. */
final class Turmoil {
  private static final int TABS = 8;

  private enum Blow {
    CLOSE,
    CRASH,
    RELOAD,
    NAVIGATE,
    FREEZE
  }

  private final Browser browser;
  private final Witness witness;
  private final Random random;
  private final List<Blow> blows = new ArrayList<>(EnumSet.allOf(Blow.class));
  private final List<Tab> running;
  private final Tab veteran;
  private final Map<String, Integer> tally = new TreeMap<>();

  /** Brings back the tab that the last blow suspended. */
  private Runnable wake = () -> {};

  Turmoil(Browser browser, Witness witness, boolean canFreeze, long seed) {
    this.browser = browser;
    this.witness = witness;
    this.random = new Random(seed);
    this.running = Pages.open(browser, Witness.REPORTING_PAGE, TABS);
    this.veteran = running.get(TABS - 1);
    if (!canFreeze) {
      blows.remove(Blow.FREEZE);
    }
  }

  /** The tab that is never killed, so that a leak has somewhere to pile up. */
  Tab veteran() {
    return veteran;
  }

  Map<String, Integer> tally() {
    return tally;
  }

  /**
   * Hits the owner two times in three. A suspended tab stays so through the next blow, and one blow
   * in five is followed by the next before the tabs have recovered.
   */
  void strike() {
    boolean atOwner = random.nextInt(3) > 0;
    Tab victim = atOwner ? mortalOwner() : mortalFollower();
    Blow blow = blows.get(random.nextInt(blows.size()));
    String name = blow.name().toLowerCase(Locale.ROOT) + (atOwner ? " owner" : " follower");
    tally.merge(name, 1, Integer::sum);

    Runnable wakePrevious = wake;
    wake = deal(blow, victim);
    if (random.nextInt(5) > 0) {
      awaitProgress();
    }
    wakePrevious.run();
  }

  /** Wakes the last suspended tab, and returns all eight. */
  List<Tab> settle() {
    wake.run();
    awaitProgress();
    return running;
  }

  private void awaitProgress() {
    witness.awaitProgress(running);
    Traffic.awaitProgress(browser, running);
  }

  private Runnable deal(Blow blow, Tab victim) {
    running.remove(victim);
    switch (blow) {
      case CLOSE -> victim.close();
      case CRASH -> victim.crash();
      case RELOAD -> victim.reload();
      case NAVIGATE -> {
        victim.navigateAway();
        return () -> rejoin(victim, victim::back);
      }
      case FREEZE -> {
        victim.freeze();
        return () -> rejoin(victim, victim::resume);
      }
    }
    running.add(
        blow == Blow.RELOAD ? victim : running.get(random.nextInt(running.size())).duplicate());
    return () -> {};
  }

  private void rejoin(Tab tab, Runnable how) {
    how.run();
    running.add(tab);
  }

  private Tab mortalOwner() {
    Tab owner = Traffic.owner(browser, running);
    if (!owner.equals(veteran)) {
      return owner;
    }
    // These events make it hand over and rejoin, in Firefox too.
    veteran.eval("document.dispatchEvent(new Event('freeze'))");
    Tab next = Traffic.owner(browser, running.stream().filter(t -> !t.equals(veteran)).toList());
    veteran.eval("document.dispatchEvent(new Event('resume'))");
    return next;
  }

  private Tab mortalFollower() {
    List<Tab> followers =
        running.stream()
            .filter(tab -> !tab.equals(veteran) && !"owner".equals(tab.eval("db.status")))
            .toList();
    return followers.get(random.nextInt(followers.size()));
  }
}
