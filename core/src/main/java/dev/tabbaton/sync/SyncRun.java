package dev.tabbaton.sync;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.coordination.Delays;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;

/** One call of {@link Sync#run}: attempts, each under the lock, with the lock free in between. */
final class SyncRun {
  private final Locks locks;
  private final String lockName;
  private final SyncOptions options;
  private final SyncStore store;
  private final SyncView view;
  private final Sync.Request request;
  private final Signal cancelled;
  private final double askedAt;
  private int failures;
  private boolean fetchFailed;

  SyncRun(
      Locks locks,
      String name,
      SyncOptions options,
      SyncStore store,
      SyncView view,
      Sync.Request request,
      Signal cancelled) {
    this.locks = locks;
    this.options = options;
    this.store = store;
    this.view = view;
    this.request = request;
    this.cancelled = cancelled;
    lockName = Locks.RESERVED + "sync:" + name;
    askedAt = locks.platform().clock().wallTime();
  }

  Promise<Sync.Result> attempt() {
    fetchFailed = false;
    LockOptions asking = LockOptions.EXCLUSIVE.waiting(request.limit().with(cancelled));
    Promise<Sync.Result> outcome =
        request.skipIfBusy()
            ? locks
                .tryLock(lockName, asking, this::refresh)
                .map(
                    tried ->
                        tried.value() != null
                            ? tried.value()
                            : new Sync.Result(Sync.Status.BUSY, null))
            : locks.withLock(lockName, asking, this::refresh);
    return outcome.recover(
        error ->
            fetchFailed && failures < options.retries()
                ? Delays.backOff(locks.platform(), failures++, cancelled).then(woken -> attempt())
                : Promise.rejected(error));
  }

  private Promise<Sync.Result> refresh(Lock lock) {
    return store
        .claim(lock, this::isFresh)
        .then(
            claim -> {
              view.saw(claim.current());
              String key = claim.key();
              return key == null
                  ? Promise.resolved(new Sync.Result(Sync.Status.FRESH, claim.current()))
                  : view.during(() -> fetchAndCommit(lock, claim, key));
            });
  }

  /** What a fetch gives is stored even after a cancellation, since it may not be given twice. */
  private Promise<Sync.Result> fetchAndCommit(Lock lock, SyncStore.Claim claim, String key) {
    Signal signal = new Signal();
    cancelled.onAbort(signal::abort);
    lock.signal().onAbort(signal::abort);
    if (signal.reason() != null) {
      return Promise.rejected(signal.reason());
    }
    return Promise.attempt(
            () -> options.fetch().apply(new SyncOptions.Attempt(claim.current(), key, signal)))
        .recover(
            error -> {
              fetchFailed = !signal.isAborted();
              return Promise.rejected(error);
            })
        .then(fetched -> store.commit(lock, claim, fetched))
        .map(
            snapshot -> {
              view.saw(snapshot);
              return new Sync.Result(Sync.Status.UPDATED, snapshot);
            });
  }

  /** A snapshot from the future means that the clock was set back, so its age is unknown. */
  private boolean isFresh(Snapshot snapshot) {
    double age = locks.platform().clock().wallTime() - snapshot.syncedAt();
    boolean cameMeanwhile = snapshot.syncedAt() > askedAt;
    return age >= 0
        && (request.force()
            ? cameMeanwhile && failures > 0
            : cameMeanwhile || age < options.maxAge());
  }
}
