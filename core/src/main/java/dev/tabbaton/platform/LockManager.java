package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.List;

/** Web Locks: first in, first out, not re-entrant, and released when their context goes. */
public interface LockManager {
  /** Shared holders exclude only exclusive ones. */
  enum Mode {
    EXCLUSIVE,
    SHARED
  }

  /** What to do if the lock is taken. Only an exclusive request can steal. */
  enum Policy {
    WAIT,
    IF_AVAILABLE,
    STEAL
  }

  /** A place in a lock's queue, and then the hold on it. */
  interface Request {
    /**
     * Settles in a later task: true on the grant, false if {@code IF_AVAILABLE} found it taken. It
     * rejects if the request was refused, and never settles after {@link #release}.
     */
    Promise<Boolean> granted();

    /** Resolves if the lock is taken away while it is held. */
    Promise<Void> lost();

    /** Whether it was lost because site data was cleared. */
    default boolean isCleared() {
      return false;
    }

    /** On a lease, a fencing token that grows with each grant. Zero on a Web Lock. */
    long token();

    /**
     * Leaves the queue or frees the lock, and resolves once that is done. Harmless if repeated, and
     * it works from {@code pagehide} and {@code freeze}.
     */
    Promise<Void> release();
  }

  /**
   * One holder or waiter.
   *
   * @param client the browser's own name for the context, not {@link Platform#contextId}
   */
  record Claim(String name, Mode mode, String client, boolean held) {}

  Request request(String name, Mode mode, Policy policy);

  /** Every claim in the origin, with each lock's waiters in queue order. */
  Promise<List<Claim>> query();

  /** Says that other contexts act as if they did not see these locks. */
  default void doubt() {}
}
