package dev.tabbaton.outbox;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sql.Database;
import dev.tabbaton.sql.Queries;
import dev.tabbaton.sync.Sync;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One tab's handle on a queue of edits in a database. From the moment it is made, one tab at a time
 * pushes them in the order of their commits, and then pulls.
 */
public final class Outbox {
  /**
   * What every tab sees.
   *
   * @param failed the oldest of the entries that the server refused for good
   * @param error why the last try failed, until one succeeds, or why this tab cannot reach the
   *     database
   */
  public record State(
      int pending, List<QueuedEdit> failed, Sync.Where syncing, @Nullable Throwable error) {}

  private final Database db;
  private final String name;
  private final OutboxStore store;
  private final Dispatcher dispatcher;
  private final Signal closed = new Signal();
  private final Listeners<State> listeners = new Listeners<>();
  private final Platform platform;

  private State state = new State(0, List.of(), Sync.Where.NOWHERE, null);
  private @Nullable Head head;
  private List<QueuedEdit> failed = List.of();
  private @Nullable Throwable storedError;
  private @Nullable Throwable ownError;

  /** Settles when the watch next has a result, or the database an error. */
  private Promise<Void> news = new Promise<>();

  private Subscription watch = Subscription.NONE;
  private int lostWatches;

  /** It closes when the database does. */
  public Outbox(Locks locks, Database db, String name, OutboxOptions options) {
    this.db = db;
    this.name = name;
    platform = locks.platform();
    store = new OutboxStore(platform, db, name);
    String lockName = Locks.RESERVED + "outbox:" + db.name().length() + ":" + db.name() + name;
    dispatcher = new Dispatcher(locks, lockName, store, options, closed, this::dispatched);
    wake();
    Subscription online = platform.lifecycle().onOnline(this::wake);
    watch();
    closed.onAbort(
        reason -> {
          online.cancel();
          watch.cancel();
          news.reject(reason);
        });
  }

  /**
   * Stores an edit if and only if {@code tx} commits, and gives its key. It works after {@link
   * #close} too.
   */
  public Promise<String> add(Queries tx, String mutation) {
    return add(tx.name(), (sql, parameters) -> store.run(tx, sql, parameters), mutation);
  }

  /**
   * The same, by way of a function that runs a statement.
   *
   * @hidden It is public for the npm package.
   */
  public Promise<String> add(
      String database, BiFunction<String, Value, Promise<?>> tx, String mutation) {
    if (!database.equals(db.name())) {
      String message =
          "The outbox \""
              + name
              + "\" is in the database \""
              + db.name()
              + "\", but this transaction is of \""
              + database
              + "\".";
      throw new BatonException(Code.MISUSE, message, Applied.NO, null);
    }
    return store.add(tx, mutation);
  }

  /**
   * Pushes what is pending without waiting out a back-off, and then pulls. It resolves once a pull
   * that began after the call has ended, in any tab, and rejects if a try fails before that.
   *
   * @param wait bounds only this call. The run goes on.
   */
  public Promise<Void> sync(Wait wait) {
    Signal over = new Signal();
    Signal given = wait.signal();
    String late =
        "Timed out after "
            + (int) wait.timeout()
            + " ms waiting for the outbox \""
            + name
            + "\" to sync.";
    List<Subscription> limits =
        List.of(
            closed.onAbort(over::abort),
            given == null ? Subscription.NONE : given.onAbort(over::abort),
            platform
                .clock()
                .after(wait.timeout(), () -> over.abort(new BatonException(Code.TIMEOUT, late))));
    return Delays.unless(over, ask(over)).always(() -> limits.forEach(Subscription::cancel));
  }

  private Promise<Void> ask(Signal over) {
    return over.isAborted()
        ? Promise.done()
        : store.wake(true).then(asked -> Promise.loop(() -> awaitRun(asked, over)));
  }

  /** Gives whether to look again. */
  private Promise<Boolean> awaitRun(OutboxStore.Ask asked, Signal over) {
    Head now = head;
    Promise<Boolean> later = news.map(told -> true);
    if (over.isAborted()) {
      return Promise.resolved(false);
    } else if (now == null || !now.era().equals(asked.era())) {
      // Either the watch is behind, or an import has taken the call away.
      return store
          .read(0)
          .then(read -> read.era().equals(asked.era()) ? later : ask(over).map(done -> false));
    } else if (now.done() >= asked.number()) {
      return Promise.resolved(false);
    }
    return now.tried() >= asked.number() && storedError != null
        ? Promise.rejected(storedError)
        : later;
  }

  /**
   * Puts a refused entry at the back of the queue, with its old key. It does nothing to any other.
   */
  public Promise<Void> retry(String key) {
    Throwable why = closed.reason();
    return why != null ? Promise.rejected(why) : store.retry(key);
  }

  /**
   * Forgets a refused entry, in one transaction with {@code undo}. That is not called if the entry
   * has gone.
   */
  public Promise<Void> discard(String key, BiFunction<Queries, String, Promise<?>> undo) {
    Throwable why = closed.reason();
    return why != null ? Promise.rejected(why) : store.discard(key, undo);
  }

  /** The same object until something changes. */
  public State state() {
    return state;
  }

  public Subscription subscribe(Runnable listener) {
    return listeners.add(changed -> listener.run());
  }

  /** Aborts this tab's request. Other tabs, or the next handle, go on from there. */
  public Promise<Void> close() {
    closed.abort(new BatonException(Code.CLOSED, "The outbox \"" + name + "\" is closed."));
    state = new State(state.pending(), state.failed(), Sync.Where.NOWHERE, state.error());
    return dispatcher.over();
  }

  private void wake() {
    // If the database is in trouble, the watch says so.
    store.wake(false).listen(woken -> {}, error -> {});
  }

  private void saw(Head latest) {
    if (head == null || !Objects.equals(head.error(), latest.error())) {
      storedError = StoredErrors.decode(latest.error());
    }
    failed = areSame(failed, latest.entries()) ? failed : latest.entries();
    head = latest;
    lostWatches = 0;
    ownError = null;
    dispatcher.saw(latest);
    publish();
    takeNews().resolve(null);
  }

  @SuppressWarnings("ReferenceEquality") // The store reads each once.
  private static boolean areSame(List<QueuedEdit> old, List<QueuedEdit> now) {
    boolean same = old.size() == now.size();
    for (int i = 0; same && i < old.size(); i++) {
      same = old.get(i) == now.get(i);
    }
    return same;
  }

  private void failedToRead(Throwable error) {
    boolean isFinal = db.status().isFinal() || BatonException.is(error, Code.OUTDATED);
    if (isFinal && !closed.isAborted()) {
      closed.abort(error);
      // After a logout, nothing of the user's may stay on the screen.
      state = new State(0, List.of(), Sync.Where.NOWHERE, error);
      listeners.emit(state, platform::report);
    } else {
      if (BatonException.is(error, Code.WORKER_FAILED) && !closed.isAborted()) {
        // A watch is given up if two workers die under it. This one is not what killed them.
        watch.cancel();
        watch = platform.clock().after(Delays.afterFailures(platform, lostWatches++), this::watch);
      }
      dispatched(error);
    }
  }

  private void watch() {
    watch = store.watch(this::saw, this::failedToRead);
  }

  private void dispatched(@Nullable Throwable error) {
    if (error != null && !closed.isAborted()) {
      ownError = error;
      takeNews().reject(error);
    }
    publish();
  }

  private Promise<Void> takeNews() {
    Promise<Void> awaited = news;
    news = new Promise<>();
    return awaited;
  }

  @SuppressWarnings("ReferenceEquality") // Each is replaced only when it changes.
  private void publish() {
    int pending = head == null ? 0 : head.pending();
    Sync.Where where = head != null && head.hasWork() ? dispatcher.where() : Sync.Where.NOWHERE;
    Throwable error = ownError != null ? ownError : storedError;
    if (!closed.isAborted()
        && (pending != state.pending()
            || failed != state.failed()
            || where != state.syncing()
            || error != state.error())) {
      state = new State(pending, failed, where, error);
      listeners.emit(state, platform::report);
    }
  }
}
