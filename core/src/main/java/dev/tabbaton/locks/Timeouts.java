package dev.tabbaton.locks;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.locks.LockSource.Labelled;
import dev.tabbaton.platform.LockManager.Claim;
import java.util.List;

/** Words a lock's timeout, so that it names what was in the way. */
final class Timeouts {
  /** The error is not held up for longer than this to find the holder. */
  private static final double LOOK = 250;

  private static final int MOST_NAMED = 3;

  private Timeouts() {}

  static Promise<BatonException> explain(Tickets tickets, String name, double timeout) {
    Promise<String> holders = new Promise<>();
    Subscription timer = tickets.clock.after(LOOK, () -> holders.resolve("."));
    tickets
        .inspect((thisTab, claims) -> holders(claims, name, thisTab))
        .listen(holders::resolve, error -> holders.resolve("."));
    String start = "Timed out after " + (long) timeout + " ms waiting for lock \"" + name + "\"";
    return holders
        .always(timer::cancel)
        .map(rest -> new BatonException(BatonException.Code.TIMEOUT, start + rest));
  }

  private static String holders(List<Labelled> claims, String name, String thisTab) {
    String text = ", held";
    int count = 0;
    boolean here = false;
    for (Labelled each : claims) {
      Claim claim = each.claim();
      if (claim.held() && claim.name().equals(name) && count++ < MOST_NAMED) {
        boolean mine = claim.client().equals(thisTab);
        here |= mine;
        text +=
            (count == 1 ? "" : " and")
                + (each.label() == null ? "" : " by \"" + each.label() + "\"")
                + (mine ? " in this tab" : " in another tab");
      }
    }
    if (count == 0) {
      return ", which has been released since.";
    }
    if (count > MOST_NAMED) {
      text += " and by " + (count - MOST_NAMED) + " more";
    }
    return text + (here ? ". Locks are not re-entrant: work cannot wait for its own lock." : ".");
  }
}
