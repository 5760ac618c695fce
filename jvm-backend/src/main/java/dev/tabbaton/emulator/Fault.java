package dev.tabbaton.emulator;

/** What {@link Faults} can do by seed. Each also has a verb, to do it by hand. */
public enum Fault {
  /** A tab closes. Later the same page opens in a new tab. */
  CLOSE,
  /** A tab crashes, and is reloaded later. */
  CRASH,
  RELOAD,
  DUPLICATE,
  /** A tab's timers get one tick a second, or one a minute. WebKit later suspends it. */
  HIDE,
  FREEZE,
  /** A tab stops with no event, so it cannot let go of anything. */
  SUSPEND,
  /** A tab goes to another site, and comes back later. */
  BACK_FORWARD_CACHE,
  /** A tab's workers die with no sign. */
  WORKER_DEATH,
  /** A tab's workers enter an endless loop. */
  WORKER_HANG,
  /** A tab with open files reloads, and each of them may stay busy for up to 2,025 ms. */
  GHOST_HANDLES,
  /** Messages take up to 200 ms, so that lock grants overtake them. */
  SLOW_MESSAGES,
  /** A lock is not granted until its first waiter withdraws. Only in Chromium. */
  STALLED_LOCK_QUEUE,
  /** The quota shrinks to little more than is in use. */
  QUOTA,
  SHORT_WRITES,
  CLEARED_STORAGE,
  /** No Web Locks and no OPFS. Only if it is planned before the first tab opens. */
  NO_WEB_LOCKS,
  /** Shared workers die, and half of the time no new one can start. */
  NO_SHARED_WORKER,
  /** Every tab crashes, unflushed writes are dropped or torn, and the tabs reload later. */
  POWER_LOSS,
  /**
   * Reads, writes, flushes or truncations fail, or a handle dies. Half of the time a tab with open
   * files reloads first, so that it strikes whoever recovers them.
   */
  IO_ERROR,
  /** The quota falls to what is in use, or below it. */
  FULL_DISK,
  /** The wall clock jumps by up to ten days either way, and may be corrected later. */
  CLOCK_JUMP,
  /** The user goes from tab to tab, up to ten times. Only the one in front is visible. */
  SWITCH,
  /** Ports go silent. Half of the time the rest of the network process goes too. Only in WebKit. */
  SILENT_PORTS
}
