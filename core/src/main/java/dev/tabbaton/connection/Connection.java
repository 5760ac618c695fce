package dev.tabbaton.connection;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import org.jspecify.annotations.Nullable;

/** One tab's handle on a database or service. */
public interface Connection {
  Status status();

  /** Why the status is {@code FAILED} or {@code OUTDATED}. */
  @Nullable Throwable error();

  /**
   * Resolves once an owner has answered and migrations have run. Calls need not wait for it. If no
   * owner answers in time it rejects, and should one answer later, this gives a new promise.
   */
  Promise<Void> ready();

  /** Calls {@code listener} when the status changes. */
  Subscription subscribe(Runnable listener);

  /** Refuses new calls, lets those already made finish, and passes the baton on. */
  Promise<Void> close();
}
