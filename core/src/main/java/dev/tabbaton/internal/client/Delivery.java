package dev.tabbaton.internal.client;

/** How a call travels. */
public enum Delivery {
  /** In its turn, and again to the next owner if the protocol allows. */
  IN_ORDER,
  /**
   * The same, for a read that the library makes by itself, and that is harmless to repeat. It is
   * not refused for want of room.
   */
  BACKGROUND,

  /** As {@link #IN_ORDER}, and later calls in order are held back until it settles. */
  BARRIER,
  /** Ahead of calls that are held back, and only within the current session. */
  THIS_SESSION,
  /** Ahead of calls that are held back, and again to the next owner. */
  AHEAD;

  boolean goesAhead() {
    return this == THIS_SESSION || this == AHEAD;
  }
}
