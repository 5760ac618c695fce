package dev.tabbaton.sync;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import org.jspecify.annotations.Nullable;

/** One call of {@link Sync#run}: attempts, each under the lock, with the lock free in between. */
final class SyncRun {
  private final Locks locks;
  private final String lockName;
  private final SyncOptions options;
  private final SyncStore store;
  private final SyncView view;
  private final Sync.Request request;
  private final Signal cancelled;

  /** The head when the run was asked for, or null if it could not be read. */
  private final Promise<SyncStore.@Nullable Head> before;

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
    before = store.head().then(Promise::ofNullable).recover(error -> Promise.ofNullable(null));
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
    return before
        .then(head -> store.claim(lock, snapshot -> isFresh(snapshot, head)))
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

  private boolean isFresh(Snapshot snapshot, SyncStore.@Nullable Head asked) {
    boolean cameMeanwhile = asked != null && !asked.isOf(snapshot);
    return request.force() ? cameMeanwhile && failures > 0 : cameMeanwhile || isYoung(snapshot);
  }

  /**
   * The clock may have been set back. Then a snapshot is from the future and its age is unknown, or
   * this tab has had it for longer than it seems to exist.
   */
  private boolean isYoung(Snapshot snapshot) {
    double age = locks.platform().clock().wallTime() - snapshot.syncedAt();
    return age >= 0 && Math.max(age, view.knownFor(snapshot)) < options.maxAge();
  }
}
