package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Handle;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.World;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says who waits for whom, and who holds what. */
final class Waits {
  private Waits() {}

  /** A paragraph for each queued lock request, each starting with a line break. */
  static String in(World world) {
    StringBuilder text = new StringBuilder();
    List<LockTable.Claim> claims = world.locks().claims();
    for (LockTable.Claim waiter : claims) {
      List<Context> cycle = new ArrayList<>(List.of(waiter.context()));
      if (!waiter.isHeld() && leadsBack(cycle, claims)) {
        text.append("\nDeadlock: ");
        text.append(cycle.stream().map(Waits::describe).collect(Collectors.joining(" waits for ")));
        text.append('.');
        break;
      }
    }
    for (LockTable.Claim waiter : claims) {
      if (!waiter.isHeld()) {
        String holders =
            holders(waiter, claims).map(Waits::describe).collect(Collectors.joining(" and "));
        text.append("\n  ").append(describe(waiter.context()));
        text.append(" waits for lock \"").append(waiter.name()).append("\", ");
        text.append(holders.isEmpty() ? "whose queue has stalled" : "held by " + holders);
        text.append(waiter.callers());
      }
    }
    return text.toString();
  }

  /** A paragraph for each lock claim and open handle, with the code that took it. */
  static String held(World world) {
    StringBuilder text = new StringBuilder();
    for (LockTable.Claim claim : world.locks().claims()) {
      text.append("\n  ").append(describe(claim.context()));
      text.append(claim.isHeld() ? " holds" : " waits for");
      text.append(" lock \"").append(claim.name()).append('"').append(claim.callers());
    }
    for (Handle handle : world.disk().handles()) {
      if (handle.context().isAlive()) {
        text.append("\n  ").append(describe(handle.context()));
        text.append(" has \"").append(handle.file().path()).append("\" open");
        text.append(handle.callers());
      }
    }
    return text.toString();
  }

  /** Extends {@code path} from waiter to holder until it reaches its own start, if it can. */
  private static boolean leadsBack(List<Context> path, List<LockTable.Claim> claims) {
    Context last = path.get(path.size() - 1);
    List<Context> blockers =
        claims.stream()
            .filter(claim -> claim.context() == last && !claim.isHeld())
            .flatMap(claim -> holders(claim, claims))
            .distinct()
            .toList();
    for (Context next : blockers) {
      boolean visited = path.contains(next);
      path.add(next);
      if (next == path.get(0) || (!visited && leadsBack(path, claims))) {
        return true;
      }
      path.remove(path.size() - 1);
    }
    return false;
  }

  private static Stream<Context> holders(LockTable.Claim waiter, List<LockTable.Claim> claims) {
    return claims.stream()
        .filter(claim -> claim.isHeld() && claim.name().equals(waiter.name()))
        .map(LockTable.Claim::context);
  }

  private static String describe(Context context) {
    if (context.tab().isCached()) {
      return context + " (in the back/forward cache)";
    }
    return context + (context.isSuspended() ? " (frozen)" : "");
  }
}
