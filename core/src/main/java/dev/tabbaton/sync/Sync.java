package dev.tabbaton.sync;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.util.Wipes;
import dev.tabbaton.locks.Locks;
import org.jspecify.annotations.Nullable;

/** One tab's handle on a cache that at most one tab refreshes at a time. */
public final class Sync {
  /** Which tab is fetching. */
  public enum Where {
    NOWHERE,
    HERE,
    ELSEWHERE
  }

  /** How a run ended. */
  public enum Status {
    UPDATED,
    FRESH,
    BUSY
  }

  /**
   * The last thing this tab saw.
   *
   * @param error why this tab's last run failed. A cancellation is not a failure.
   */
  public record State(@Nullable Snapshot snapshot, Where syncing, @Nullable Throwable error) {}

  /** The snapshot is null only if the status is {@code BUSY}. */
  public record Result(Status status, @Nullable Snapshot snapshot) {}

  /**
   * How to run. Start from {@link #DEFAULT}.
   *
   * @param limit its timeout bounds each wait for the lock, and its signal cancels the run
   * @param force fetches even if the snapshot is fresh
   */
  public record Request(Wait limit, boolean skipIfBusy, boolean force) {
    public static final Request DEFAULT = new Request(Wait.DEFAULT, false, false);

    public Request waiting(Wait wait) {
      return new Request(wait, skipIfBusy, force);
    }

    public Request skipping() {
      return new Request(limit, true, force);
    }

    public Request forcing() {
      return new Request(limit, skipIfBusy, true);
    }
  }

  private final Locks locks;
  private final String name;
  private final SyncOptions options;
  private final SyncStore store;
  private final SyncView view;
  private final Signal closed = new Signal();
  private Promise<Void> runsOver = Promise.done();

  public Sync(Locks locks, String name, SyncOptions options) {
    this.locks = locks;
    this.name = name;
    this.options = options;
    store = new SyncStore(locks.platform(), name, options.store());
    view = new SyncView(locks, name, store, closed);
    Subscription wipes =
        Wipes.listen(locks.platform(), "sync \"" + name + "\"", this::stopForWipe, view::showWiped);
    closed.onAbort(reason -> wipes.cancel());
  }

  private void stopForWipe(Throwable why) {
    view.wiped = true;
    closed.abort(why);
  }

  public Promise<Result> run() {
    return run(Request.DEFAULT);
  }

  /**
   * Fetches if the snapshot is stale. A cancelled run rejects at once, with the signal's reason.
   */
  public Promise<Result> run(Request request) {
    Signal cancelled = new Signal();
    Signal given = request.limit().signal();
    Subscription onGiven = given == null ? Subscription.NONE : given.onAbort(cancelled::abort);
    Subscription onClosed = closed.onAbort(cancelled::abort);
    Promise<Result> run =
        new SyncRun(locks, name, options, store, view, request, cancelled).attempt();
    run.listen(
        result -> {
          if (result.status() != Status.BUSY) {
            view.ended(null);
          }
        },
        error -> {
          if (!cancelled.isAborted()) {
            view.ended(error);
          }
        });
    runsOver = runsOver.then(earlier -> Delays.settled(run));
    return Delays.unless(cancelled, run).always(onGiven::cancel).always(onClosed::cancel);
  }

  /** Reads the stored snapshot, which is null until the first commit. */
  public Promise<@Nullable Snapshot> read() {
    if (closed.reason() != null) {
      return Promise.rejected(closed.reason());
    }
    Promise<@Nullable Snapshot> read = store.snapshot();
    read.listen(view::saw, error -> {});
    return read;
  }

  /** The same object until something changes. */
  public State state() {
    return view.state();
  }

  public Subscription subscribe(Runnable listener) {
    return view.listeners.add(state -> listener.run());
  }

  /** Cancels this handle's runs, and resolves when they have let go of the lock. */
  public Promise<Void> close() {
    closed.abort(
        new BatonException(BatonException.Code.CLOSED, "Sync \"" + name + "\" is closed."));
    return runsOver;
  }
}
