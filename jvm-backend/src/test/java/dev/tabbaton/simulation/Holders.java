package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.Signal;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.List;

/** Who believes that they hold what. Two may overlap only while one is about to be told. */
final class Holders {
  /** One piece of work under a lock, or one leader's term. */
  record Hold(String name, Mode mode, Signal lost, Context page, double since) {
    boolean believes() {
      return page.isAlive() && !lost.isAborted();
    }
  }

  /** A lease's holder hears of its loss when it next renews. */
  private static final double TOLD_WITHIN = 2_000;

  private static final double HEARD_WITHIN = 100;

  private final Referee referee;
  private final List<Hold> holds = new ArrayList<>();

  Holders(Referee referee) {
    this.referee = referee;
  }

  Hold begin(Platform page, Lock lock, boolean stealable) {
    return begin(page, lock.name(), lock.mode(), lock.signal(), stealable);
  }

  Hold begin(Platform page, String name, Mode mode, Signal lost, boolean stealable) {
    Hold hold = new Hold(name, mode, lost, Origin.contextOf(page), referee.origin.now());
    for (Hold other : rivals(hold)) {
      require(
          stealable || leaseMayHaveRunOut(other, hold) || mayNotHaveHeardOfClearing(other, hold),
          "Two tabs hold one exclusive lock.",
          name + ": " + other.page + " and " + hold.page);
      referee.count(
          stealable
              ? "a lock is stolen"
              : referee.struck(Fault.NO_WEB_LOCKS)
                  ? "a stalled lease holder is replaced"
                  : "a holder hears late that its lock was cleared");
    }
    holds.add(hold);
    return hold;
  }

  void end(Hold hold) {
    for (Hold other : hold.believes() ? rivals(hold) : List.<Hold>of()) {
      double since = Math.max(awakeSince(hold), awakeSince(other));
      require(
          referee.origin.now() - since < TOLD_WITHIN,
          "A holder that lost its lock was not told.",
          hold.name + ": " + other.page + " and " + hold.page);
    }
    holds.remove(hold);
  }

  private List<Hold> rivals(Hold hold) {
    return holds.stream()
        .filter(other -> !other.equals(hold) && other.believes() && other.name.equals(hold.name))
        .filter(other -> other.mode == Mode.EXCLUSIVE || hold.mode == Mode.EXCLUSIVE)
        .toList();
  }

  /** Either may be the one that was replaced, since a grant can be heard long after it was made. */
  private boolean leaseMayHaveRunOut(Hold one, Hold other) {
    return referee.struck(Fault.NO_WEB_LOCKS)
        && (referee.struck(Fault.QUOTA, Fault.CLEARED_STORAGE)
            || ((referee.struck(Fault.SUSPEND, Fault.FREEZE) || referee.suspendedHiddenTab())
                && (stalled(one) || stalled(other))));
  }

  /** Chromium grants a cleared lock anew, and a page that is not running hears of that late. */
  private boolean mayNotHaveHeardOfClearing(Hold one, Hold other) {
    World world = referee.origin.world();
    return world.locks().generation() > 0
        && (referee.origin.now() - world.clearedAt() < HEARD_WITHIN
            || stalled(one)
            || stalled(other));
  }

  private boolean stalled(Hold hold) {
    return hold.page.isSuspended()
        || hold.page.tab().changedAt() > referee.origin.now() - TOLD_WITHIN;
  }

  private static double awakeSince(Hold hold) {
    return Math.max(hold.since, hold.page.tab().awakeSince());
  }
}
