package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.World;
import java.util.List;
import java.util.stream.Collectors;

/** Says who waits for whom. */
final class Waits {
  private Waits() {}

  /** A line for each queued lock request, each starting with a line break. */
  static String in(World world) {
    StringBuilder text = new StringBuilder();
    List<LockTable.Claim> claims = world.locks().claims();
    for (LockTable.Claim waiter : claims) {
      if (!waiter.isHeld()) {
        String holders =
            claims.stream()
                .filter(claim -> claim.isHeld() && claim.name().equals(waiter.name()))
                .map(claim -> describe(claim.context()))
                .collect(Collectors.joining(" and "));
        text.append("\n  ").append(describe(waiter.context()));
        text.append(" waits for lock \"").append(waiter.name()).append("\", ");
        text.append(holders.isEmpty() ? "whose queue has stalled" : "held by " + holders);
      }
    }
    return text.toString();
  }

  private static String describe(Context context) {
    if (context.tab().isCached()) {
      return context + " (in the back/forward cache)";
    }
    return context + (context.isSuspended() ? " (frozen)" : "");
  }
}
