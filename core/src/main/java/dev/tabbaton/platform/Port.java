package dev.tabbaton.platform;

import org.jspecify.annotations.Nullable;

/**
 * A MessagePort, a BroadcastChannel, or either end of a dedicated worker. One sender's messages
 * arrive in order, each in a task of its own. Nothing says when the other end has gone, and what it
 * posted last may be lost with it.
 */
public interface Port {
  /** Takes each message, with the port that came along if there was one. */
  @FunctionalInterface
  interface Receiver {
    void receive(Value message, @Nullable Port transferred);
  }

  /**
   * Sends a clone. Does nothing once this end is closed.
   *
   * @throws PlatformException {@code DataCloneError}
   */
  void post(Value message);

  /** Also hands over one end of a {@link Channels#pipe}. A broadcast channel cannot. */
  void post(Value message, Port transferred);

  /** Sets the one receiver. Call it in the task that made or brought the port. */
  void listen(Receiver receiver);

  /** Nothing is received afterwards. What was already posted is still delivered. */
  void close();
}
