package dev.tabbaton.locks;

import dev.tabbaton.platform.LockManager.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The origin's coordination at one moment, in order of name. A tab is named by an opaque id that
 * every tab sees alike.
 */
public record Inspection(String thisTab, List<Service> services, List<LockState> locks) {
  /**
   * A database or a user's service.
   *
   * @param kind {@code db} or {@code service}
   * @param followers the other connected tabs
   */
  public record Service(
      String name,
      String kind,
      @Nullable String owner,
      @Nullable String standby,
      List<String> followers) {}

  /** A lock's holders, and its waiters in queue order. */
  public record LockState(String name, List<Claim> held, List<Claim> waiting) {}

  /** One holder or waiter. */
  public record Claim(String tab, Mode mode, @Nullable String label) {}
}
