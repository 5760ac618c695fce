package dev.tabbaton.election;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Claim;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page's way to the baton: first the standby lock, then the owner lock. Only the standby may
 * wait for the owner lock, so at most two tabs ever need a worker.
 */
public final class Ownership {
  private final LockManager locks;
  private final Topic topic;
  private final Promise<Void> next = new Promise<>();
  private final Promise<Void> won = new Promise<>();
  private final Promise<Void> lost = new Promise<>();
  private Request standby;
  private @Nullable Request owner;
  private boolean left;
  private boolean looking;

  /** Joins the queue for standby. */
  public Ownership(LockManager locks, Topic topic) {
    this.locks = locks;
    this.topic = topic;
    standby = locks.request(topic.standbyLock(), Mode.EXCLUSIVE, Policy.WAIT);
    standby.granted().toVoid().forwardTo(next);
  }

  /** Resolves when this page is next in line, and should warm up. */
  public Promise<Void> standby() {
    return next;
  }

  /** Waits for the owner lock, and then makes way for the next standby. */
  public Promise<Void> claim() {
    askForOwner(Policy.WAIT);
    return won;
  }

  /** Asks again. Chromium's queue stalls after it evicts a cached holder, until a waiter does. */
  public void renew() {
    if (owner != null) {
      askAgain(Policy.WAIT);
    }
  }

  /**
   * Gets past a page that was granted a lock in the instant that it froze, and so never saw it.
   * Such a page has let go of its client lock, which no working holder does. Taking its lock is
   * safe, since it is the files lock that keeps writers apart.
   *
   * @param clientLock this page's own
   */
  public void unblock(String clientLock) {
    // One look at a time, or a second would act on what the first has already mended.
    if (!won.isSettled() && !looking) {
      looking = true;
      boolean wasStandby = next.isSettled();
      locks
          .query()
          .listen(
              claims -> {
                looking = false;
                if (wasStandby == next.isSettled()) {
                  unblock(claims, wasStandby ? topic.ownerLock() : topic.standbyLock(), clientLock);
                }
              },
              unanswered -> looking = false);
    }
  }

  private void unblock(List<Claim> claims, String wanted, String clientLock) {
    List<String> present = new ArrayList<>();
    String self = "";
    for (Claim claim : claims) {
      if (topic.isClientLock(claim.name())) {
        present.add(claim.client());
        self =
            claim.name().equals(clientLock) && claim.mode() == Mode.EXCLUSIVE
                ? claim.client()
                : self;
      }
    }
    // Only the first page in line acts, and only if no working page holds the lock.
    String first = null;
    boolean held = false;
    for (Claim claim : claims) {
      if (claim.name().equals(wanted)) {
        held |= claim.held();
        if (present.contains(claim.client())) {
          if (claim.held()) {
            return;
          }
          first = first == null ? claim.client() : first;
        }
      }
    }
    if (self.equals(first)) {
      askAgain(held ? Policy.STEAL : Policy.WAIT);
    }
  }

  /** Resolves if someone steals the owner lock. */
  public Promise<Void> lost() {
    return lost;
  }

  public Promise<Void> leave() {
    left = true;
    Promise<Void> released = owner == null ? Promise.done() : owner.release();
    return standby.release().then(done -> released);
  }

  private void askAgain(Policy policy) {
    if (left || won.isSettled()) {
      return;
    } else if (owner != null) {
      owner.release();
      askForOwner(policy);
    } else {
      standby.release();
      standby = locks.request(topic.standbyLock(), Mode.EXCLUSIVE, policy);
      standby.granted().toVoid().forwardTo(next);
    }
  }

  private void askForOwner(Policy policy) {
    Request request = locks.request(topic.ownerLock(), Mode.EXCLUSIVE, policy);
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
  }
}
