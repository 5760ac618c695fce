package dev.tabbaton.locks;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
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
        .inspect()
        .listen(seen -> holders.resolve(holders(seen, name)), error -> holders.resolve("."));
    String start = "Timed out after " + (long) timeout + " ms waiting for lock \"" + name + "\"";
    return holders
        .always(timer::cancel)
        .map(rest -> new BatonException(BatonException.Code.TIMEOUT, start + rest));
  }

  private static String holders(Inspection seen, String name) {
    List<Inspection.Claim> held = List.of();
    for (Inspection.LockState lock : seen.locks()) {
      if (lock.name().equals(name)) {
        held = lock.held();
      }
    }
    if (held.isEmpty()) {
      return ", which has been released since.";
    }
    StringBuilder text = new StringBuilder(", held");
    boolean here = false;
    for (int i = 0; i < held.size() && i < MOST_NAMED; i++) {
      Inspection.Claim holder = held.get(i);
      boolean mine = holder.tab().equals(seen.thisTab());
      here |= mine;
      text.append(i == 0 ? "" : " and")
          .append(holder.label() == null ? "" : " by \"" + holder.label() + "\"")
          .append(mine ? " in this tab" : " in another tab");
    }
    if (held.size() > MOST_NAMED) {
      text.append(" and by ").append(held.size() - MOST_NAMED).append(" more");
    }
    return text + (here ? ". Locks are not re-entrant: work cannot wait for its own lock." : ".");
  }
}
