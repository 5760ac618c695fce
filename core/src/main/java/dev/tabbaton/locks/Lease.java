package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import org.jspecify.annotations.Nullable;

/** One request for a leased lock. Its {@link LeaseQueue} moves it along. */
final class Lease implements LockManager.Request {
  final String id;
  final Mode mode;
  final Policy policy;
  final @Nullable String label;
  final Promise<Void> released = new Promise<>();

  private final LeaseQueue queue;
  private final Promise<Boolean> granted = new Promise<>();
  private final Promise<Void> lost = new Promise<>();
  private long token;
  private boolean releasing;

  Lease(LeaseQueue queue, String id, Mode mode, Policy policy, @Nullable String label) {
    this.queue = queue;
    this.id = id;
    this.mode = mode;
    this.policy = policy;
    this.label = label;
  }

  @Override
  public Promise<Boolean> granted() {
    return granted;
  }

  @Override
  public Promise<Void> lost() {
    return lost;
  }

  @Override
  public long token() {
    return token;
  }

  @Override
  public Promise<Void> release() {
    if (!releasing) {
      releasing = true;
      queue.release(this);
    }
    return released;
  }

  boolean isHeld() {
    return token != 0;
  }

  /** A token of zero says that the lock was taken. */
  void answer(long given) {
    if (!releasing) {
      token = given;
      granted.resolve(given != 0);
    }
  }

  void refuse(Throwable error) {
    if (!releasing) {
      granted.reject(error);
    }
  }

  void lose() {
    if (!releasing) {
      lost.resolve(null);
    }
  }
}
