package dev.tabbaton.internal.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Value;

/** What an owner does with calls: SQLite, or a user's own API. */
public interface Handler {
  /** A client joined. Returns what it should know. */
  Value welcome(Session session, Value greeting);

  /**
   * False while it has yet to finish with a call of the client's last session. It is asked again
   * later.
   */
  default boolean canWelcome(String client) {
    return true;
  }

  /** Whether the handler takes this call as it arrives. Otherwise it joins the queue. */
  default boolean intercept(Call call) {
    return false;
  }

  /** A message has been taken in. Run what can be run, and then {@link OwnerContext#flush}. */
  void work();

  /** The caller stopped waiting for a call that is no longer in the queue. */
  default void cancel(Session session, double sequence) {}

  /** {@link Session#confirmed} has grown. */
  default void confirmed(Session session) {}

  default void event(Session session, Value event) {}

  /** The session is over. Its client may come back. */
  default void dropped(Session session) {}

  /** This client has no session, and will not come back. */
  default void left(String client) {}

  /** Whether any call can be sent again to the next owner, however this one goes. */
  default boolean keepsReceipts() {
    return false;
  }

  /** Whether nothing is under way that a handover would cut short. Queued calls do not count. */
  boolean isIdle();

  /**
   * Runs no more calls, and resolves when the last one that it began has its answer.
   *
   * @param closing whether a connection is closing, and not just passing the baton on
   */
  Promise<Void> finish(boolean closing);

  /**
   * The files are closed. Gives whether it has left nothing in the worker, which can then own
   * again.
   */
  default boolean dispose() {
    return false;
  }
}
