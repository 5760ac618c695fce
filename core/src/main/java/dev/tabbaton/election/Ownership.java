package dev.tabbaton.election;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import org.jspecify.annotations.Nullable;

/**
 * One page's way to the baton: first the standby lock, then the owner lock. Only the standby may
 * wait for the owner lock, so at most two tabs ever need a worker.
 */
public final class Ownership {
  private final LockManager locks;
  private final Topic topic;
  private final Request standby;
  private final Promise<Void> won = new Promise<>();
  private final Promise<Void> lost = new Promise<>();
  private @Nullable Request owner;

  /** Joins the queue for standby. */
  public Ownership(LockManager locks, Topic topic) {
    this.locks = locks;
    this.topic = topic;
    standby = locks.request(topic.standbyLock(), Mode.EXCLUSIVE, Policy.WAIT);
  }

  /** Resolves when this page is next in line, and should warm up. */
  public Promise<Void> standby() {
    return standby.granted().toVoid();
  }

  /** Waits for the owner lock, and then makes way for the next standby. */
  public Promise<Void> claim() {
    Request request = locks.request(topic.ownerLock(), Mode.EXCLUSIVE, Policy.WAIT);
    owner = request;
    request.lost().forwardTo(lost);
    request
        .granted()
        .listen(
            granted -> {
              standby.release();
              won.resolve(null);
            },
            won::reject);
    return won;
  }

  /** Asks again. Chromium's queue stalls after it evicts a cached holder, until a waiter does. */
  public void renew() {
    if (owner != null && !won.isSettled()) {
      owner.release();
      claim();
    }
  }

  /** Resolves if someone steals the owner lock. */
  public Promise<Void> lost() {
    return lost;
  }

  public Promise<Void> leave() {
    Promise<Void> left = owner == null ? Promise.done() : owner.release();
    return standby.release().then(released -> left);
  }
}
