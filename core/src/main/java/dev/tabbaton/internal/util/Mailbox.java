package dev.tabbaton.internal.util;

import java.util.ArrayDeque;

/**
 * Gives a state machine its events one at a time. Promises call back at once, so an event can cause
 * another while it is half done. The second then waits until the first is over.
 */
public final class Mailbox {
  private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
  private final Runnable afterEvents;
  private boolean busy;

  /** {@code afterEvents} runs whenever no event is left, to act on what they have changed. */
  public Mailbox(Runnable afterEvents) {
    this.afterEvents = afterEvents;
  }

  /**
   * Runs the event now, unless another is running. What an event throws comes out after the last.
   */
  public void take(Runnable event) {
    if (busy) {
      waiting.add(event);
      return;
    }
    busy = true;
    RuntimeException thrown = null;
    for (Runnable next = event; next != null; next = waiting.poll()) {
      try {
        next.run();
        if (waiting.isEmpty()) {
          afterEvents.run();
        }
      } catch (RuntimeException e) {
        thrown = thrown == null ? e : thrown;
      }
    }
    busy = false;
    if (thrown != null) {
      throw thrown;
    }
  }
}
