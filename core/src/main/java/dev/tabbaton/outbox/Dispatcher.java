package dev.tabbaton.outbox;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.util.Alarm;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.sync.Sync;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when this tab runs the outbox. All that decides it is in the database, so every tab comes
 * to the same answer at about the same time, and a lock picks one of them.
 *
 * <pre>
 * NOWHERE --&gt; HERE       the outbox has work, and no pause is left
 *    |         ^
 *    v         |         the lock is free, or its holder has got nowhere for too long
 * ELSEWHERE ---'
 * </pre>
 *
 * <p>No tab holds the lock through a pause, as it might be suspended with it.
 */
final class Dispatcher {
  /** Calls of {@code sync} that come within this time share a pull. */
  private static final double GATHER = 25;

  /** A holder that is this much later than a request's deadline is in a tab that was stopped. */
  private static final double GRACE = 5_000;

  private final Locks locks;
  private final Platform platform;
  private final Clock clock;
  private final String lockName;
  private final OutboxStore store;
  private final OutboxOptions options;
  private final Signal closed;
  private final Consumer<@Nullable Throwable> onChange;
  private final Alarm alarm;

  private Sync.Where where = Sync.Where.NOWHERE;
  private Promise<Void> turn = Promise.done();
  private Promise<Void> run = Promise.done();
  private Signal unwanted = new Signal();
  private @Nullable Head head;

  /** The watch has told of a change since the run last read, and may know better than that read. */
  private boolean told;

  // When the last failure of that head was on this tab's own clock, which nobody can set.
  private @Nullable Head dated;
  private double failedHere;

  // After errors of the database, which cannot be stored.
  private int errors;
  private double restsUntil;

  /**
   * {@code onChange} hears that {@link #where} has changed, with the database's error if there was
   * one.
   */
  Dispatcher(
      Locks locks,
      String lockName,
      OutboxStore store,
      OutboxOptions options,
      Signal closed,
      Consumer<@Nullable Throwable> onChange) {
    this.locks = locks;
    this.platform = locks.platform();
    this.clock = platform.clock();
    this.lockName = lockName;
    this.store = store;
    this.options = options;
    this.closed = closed;
    this.onChange = onChange;
    alarm = new Alarm(clock, this::review);
    closed.onAbort(
        reason -> {
          alarm.cancel();
          unwanted.abort(reason);
        });
  }

  Sync.Where where() {
    return where;
  }

  /**
   * Once it is closed, this resolves when what the server accepted is stored and the lock is free.
   */
  Promise<Void> over() {
    return turn.then(done -> Delays.settled(run));
  }

  void saw(Head latest) {
    head = latest;
    told = true;
    review();
  }

  private void review() {
    double due = dueAt();
    if (!turn.isSettled()) {
      if (due > clock.now() && where == Sync.Where.ELSEWHERE) {
        unwanted.abort(new BatonException(Code.CLOSED, "Nothing is due."));
      }
    } else if (due > clock.now()) {
      alarm.ringBy(due);
    } else {
      contend();
    }
  }

  private double dueAt() {
    if (head == null || !head.hasWork() || closed.isAborted()) {
      return Double.POSITIVE_INFINITY;
    } else if (dated == null || head.differsFrom(dated)) {
      dated = head;
      failedHere = clock.now() - Math.max(0, clock.wallTime() - head.failedAt());
    }
    return Math.max(restsUntil, failedHere + Math.max(head.backOff(), head.retryAfter()));
  }

  private void contend() {
    Promise<Void> over = new Promise<>();
    turn = over;
    Signal giveUp = new Signal();
    unwanted = giveUp;
    LockOptions asking = LockOptions.EXCLUSIVE.yielding();
    locks
        .tryLock(lockName, asking, this::work)
        .then(
            attempt ->
                attempt.acquired() || dueAt() > clock.now()
                    ? Promise.done()
                    : queue(asking, giveUp))
        .handle(
            (done, error) -> {
              boolean isNews =
                  error != null && !giveUp.isAborted() && !BatonException.is(error, Code.LOCK_LOST);
              errors = isNews ? errors + 1 : 0;
              restsUntil = isNews ? clock.now() + Delays.afterFailures(platform, errors - 1) : 0;
              where = Sync.Where.NOWHERE;
              over.resolve(null);
              onChange.accept(isNews ? error : null);
              review();
            });
  }

  private Promise<Void> queue(LockOptions asking, Signal giveUp) {
    Head before = Objects.requireNonNull(head);
    become(Sync.Where.ELSEWHERE);
    return locks
        .withLock(
            lockName, asking.waiting(Wait.upTo(options.timeout() + GRACE).with(giveUp)), this::work)
        .recover(
            error -> {
              if (where == Sync.Where.HERE || !BatonException.is(error, Code.TIMEOUT)) {
                return Promise.rejected(error);
              }
              return Objects.requireNonNull(head).differsFrom(before)
                  ? queue(asking, giveUp)
                  : locks.withLock(
                      lockName, asking.waiting(Wait.FOREVER.with(giveUp)).stealing(), this::work);
            });
  }

  private Promise<Void> work(Lock lock) {
    Signal stop = new Signal();
    lock.signal().onAbort(stop::abort);
    Subscription onClosed = closed.onAbort(stop::abort);
    become(Sync.Where.HERE);
    Head known = Objects.requireNonNull(head);
    boolean gathers = known.asked() > known.tried() && known.pending() == 0;
    run =
        (gathers ? Delays.sleep(platform, GATHER, stop) : Promise.done())
            .then(woken -> new OutboxRun(platform, store, options, stop, this::readIfDue).run())
            .always(onClosed::cancel);
    return run;
  }

  private Promise<@Nullable Head> readIfDue(int entries) {
    told = false;
    return store
        .read(entries)
        .map(
            read -> {
              Head watched = head;
              head = read;
              boolean isDue = dueAt() <= clock.now();
              head = told ? watched : read;
              return isDue ? read : null;
            });
  }

  private void become(Sync.Where next) {
    where = next;
    onChange.accept(null);
  }
}
