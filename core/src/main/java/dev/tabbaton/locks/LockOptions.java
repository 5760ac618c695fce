package dev.tabbaton.locks;

import dev.tabbaton.async.Wait;
import dev.tabbaton.platform.LockManager.Mode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to ask for a lock. Start from {@link #EXCLUSIVE} or {@link #SHARED}.
 *
 * @param limit bounds the wait, never the work
 * @param label shown by {@link Locks#inspect} and in others' timeouts
 * @param steals takes the lock from its holders, who are told
 * @param yields see {@link #yielding}
 */
public record LockOptions(
    Mode mode, Wait limit, @Nullable String label, boolean steals, boolean yields) {
  public static final LockOptions EXCLUSIVE =
      new LockOptions(Mode.EXCLUSIVE, Wait.DEFAULT, null, false, false);
  public static final LockOptions SHARED =
      new LockOptions(Mode.SHARED, Wait.DEFAULT, null, false, false);

  public LockOptions waiting(Wait wait) {
    return new LockOptions(mode, wait, label, steals, yields);
  }

  public LockOptions waiting(Duration time) {
    return waiting(Wait.upTo(time));
  }

  public LockOptions labelled(@Nullable String text) {
    return new LockOptions(mode, limit, text, steals, yields);
  }

  public LockOptions stealing() {
    return new LockOptions(mode, limit, label, true, yields);
  }

  /**
   * For long work that stops when its signal aborts. Its lock is lost when the page freezes, and
   * does not keep the page out of the back/forward cache.
   */
  public LockOptions yielding() {
    return new LockOptions(mode, limit, label, steals, true);
  }
}
