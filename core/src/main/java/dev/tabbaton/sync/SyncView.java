package dev.tabbaton.sync;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.coordination.Hints;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What this tab knows of a sync. A fetching tab holds a second lock, the activity lock, on which
 * the others wait to learn that it has finished or died. Waiting on the sync's own lock would make
 * that look busy.
 */
final class SyncView {
  private final Locks locks;
  private final SyncStore store;
  private final Signal closed;
  private final String activity;
  private final Hints hints;
  final Listeners<Sync.State> listeners = new Listeners<>();

  private Sync.State state = new Sync.State(null, Sync.Where.NOWHERE, null);
  private @Nullable Snapshot snapshot;
  private @Nullable Throwable runError;
  private @Nullable Throwable readError;
  private double seenAt;
  private int fetchesHere;
  private boolean elsewhere;
  private boolean watching;
  private boolean watchAgain;
  boolean wiped;

  SyncView(Locks locks, String name, SyncStore store, Signal closed) {
    this.locks = locks;
    this.store = store;
    this.closed = closed;
    activity = Locks.RESERVED + "sync-activity:" + name;
    hints =
        new Hints(locks.platform(), Locks.RESERVED + "sync1:" + name, message -> {}, this::look);
    hints.start();
    closed.onAbort(reason -> hints.close());
  }

  Sync.State state() {
    return state;
  }

  /** Takes what was just read or committed. A later commit answers an earlier failure. */
  void saw(@Nullable Snapshot latest) {
    readError = null;
    if (!isCurrent(latest == null ? 0 : latest.version(), latest == null ? 0 : latest.syncedAt())) {
      snapshot = latest;
      seenAt = locks.platform().clock().now();
      runError = null;
    }
    publish();
  }

  /** How long ago this tab first saw {@code stored}, by a clock that nobody can set. */
  double knownFor(Snapshot stored) {
    return isCurrent(stored.version(), stored.syncedAt())
        ? Math.floor(locks.platform().clock().now() - seenAt)
        : 0;
  }

  void ended(@Nullable Throwable error) {
    runError = error;
    publish();
  }

  /** The last thing that listeners hear. */
  void showWiped(Throwable why) {
    snapshot = null;
    state = new Sync.State(null, Sync.Where.NOWHERE, why);
    listeners.emit(state, locks.platform()::report);
  }

  /** Shows {@code work} as this tab's fetch, here and in the other tabs. Never delays it. */
  <T> Promise<T> during(Supplier<Promise<T>> work) {
    Signal over = new Signal();
    Promise<Void> done = new Promise<>();
    fetchesHere++;
    elsewhere = false;
    publish();
    locks.withLock(
        activity,
        LockOptions.EXCLUSIVE.waiting(Wait.FOREVER.with(over)),
        lock -> {
          hints.nudge();
          return done;
        });
    return Promise.attempt(work)
        .always(
            () -> {
              over.abort(new BatonException(BatonException.Code.CLOSED, "The fetch is over."));
              done.resolve(null);
              fetchesHere--;
              hints.nudge();
              publish();
            });
  }

  private void look() {
    if (closed.isAborted()) {
      return;
    }
    store
        .head()
        .then(
            head -> {
              if (head.attempted() && fetchesHere == 0) {
                watch();
              }
              return wiped || isCurrent(head.version(), head.syncedAt())
                  ? Promise.ofNullable(snapshot)
                  : store.snapshot();
            })
        .listen(
            this::saw,
            error -> {
              readError = readError == null ? error : readError;
              publish();
            });
  }

  private void watch() {
    watchAgain = watching;
    if (watching) {
      return;
    }
    watching = true;
    LockOptions shared = LockOptions.SHARED.yielding().waiting(Wait.FOREVER.with(closed));
    Promise<Void> idle =
        locks
            .tryLock(activity, shared, lock -> Promise.done())
            .then(
                attempt -> {
                  if (attempt.acquired()) {
                    return Promise.done();
                  }
                  watchAgain = true;
                  elsewhere = fetchesHere == 0;
                  publish();
                  return locks.withLock(activity, shared, lock -> Promise.done());
                });
    Delays.settled(idle)
        .always(
            () -> {
              watching = false;
              elsewhere = false;
              publish();
              if (watchAgain) {
                look();
              }
            });
  }

  private boolean isCurrent(long version, double syncedAt) {
    return snapshot == null
        ? version == 0
        : snapshot.version() == version && snapshot.syncedAt() == syncedAt;
  }

  @SuppressWarnings("ReferenceEquality") // Values have no equality, and a snapshot is made once.
  private void publish() {
    Sync.Where where =
        fetchesHere > 0 ? Sync.Where.HERE : elsewhere ? Sync.Where.ELSEWHERE : Sync.Where.NOWHERE;
    Throwable error = runError != null ? runError : readError;
    if (!wiped
        && (state.snapshot() != snapshot || state.syncing() != where || state.error() != error)) {
      state = new Sync.State(snapshot, where, error);
      if (!closed.isAborted()) {
        listeners.emit(state, locks.platform()::report);
      }
    }
  }
}
