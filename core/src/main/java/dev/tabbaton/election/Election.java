package dev.tabbaton.election;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.internal.util.Wipes;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One candidate for leading {@code name}. It stands again after each of its terms, until closed. A
 * page that is frozen or cached neither leads nor stands.
 */
public final class Election {
  /**
   * One spell of leadership.
   *
   * @param number greater than that of every earlier term, across restarts too
   * @param signal aborts when the term ends
   */
  public record Term(long number, Signal signal) {}

  private static final int FORMAT = 1;
  private static final double FIRST_PAUSE = 250;
  private static final double LONGEST_PAUSE = 30_000;

  private final Locks locks;
  private final Platform platform;
  private final String name;
  private final Function<Term, Promise<Void>> lead;
  private final Listeners<Boolean> listeners = new Listeners<>();
  private final Signal closing = new Signal();
  private final Promise<Void> closed = new Promise<>();
  private @Nullable Term term;
  private boolean leadFailed;

  /** The wait after a failure, so that a lone tab whose {@code lead} throws does not spin. */
  private double pause = FIRST_PAUSE;

  private Election(Locks locks, String name, Function<Term, Promise<Void>> lead) {
    this.locks = locks;
    this.platform = locks.platform();
    this.name = name;
    this.lead = lead;
  }

  /**
   * Stands for election. {@code lead} is called at the start of each term. The term goes on after
   * its promise resolves, and ends if it rejects.
   */
  public static Election join(Locks locks, String name, Function<Term, Promise<Void>> lead) {
    Election election = new Election(locks, name, lead);
    Subscription wipes =
        Wipes.listen(
            locks.platform(), "the election \"" + name + "\"", election.closing::abort, why -> {});
    Promise.loop(election::stand).always(wipes::cancel).forwardTo(election.closed);
    return election;
  }

  public boolean isLeader() {
    return term != null;
  }

  /** Whether {@link #close} or a wipe has ended it. */
  public boolean isClosed() {
    return closing.isAborted();
  }

  /** Calls {@code listener} whenever {@link #isLeader} changes. */
  public Subscription subscribe(Runnable listener) {
    return listeners.add(leading -> listener.run());
  }

  /** Ends this tab's term, if it leads, and goes to the back of the queue. */
  public void resign() {
    if (term != null) {
      term.signal().abort(ended("resigned from"));
    }
  }

  /** Resolves once another tab can lead. */
  public Promise<Void> close() {
    closing.abort(ended("left"));
    return closed;
  }

  private BatonException ended(String how) {
    return new BatonException(
        BatonException.Code.CLOSED, "This tab " + how + " the election \"" + name + "\".");
  }

  /** Waits for one term and serves it. Gives whether to stand again. */
  private Promise<Boolean> stand() {
    LockOptions options = LockOptions.EXCLUSIVE.waiting(Wait.FOREVER.with(closing)).yielding();
    return locks
        .withLock(Locks.RESERVED + "leader:" + name, options, this::win)
        .recover(this::afterFailure)
        .map(nothing -> !closing.isAborted());
  }

  private Promise<Void> win(Lock lock) {
    String key = "leader:" + name;
    Promise<Long> stored = lock.update(List.of(key), transaction -> nextNumber(transaction, key));
    return Failures.ofStorage("election \"" + name + "\"", stored)
        .then(
            number ->
                closing.isAborted() || lock.signal().isAborted()
                    ? Promise.done()
                    : serve(lock, new Term(number, new Signal())));
  }

  private long nextNumber(Records.Transaction transaction, String key) {
    Value last = transaction.get(key);
    double number = last.isNull() ? 1 : last.get("term").asNumber() + 1;
    transaction.put(key, platform.values().object().put("format", FORMAT).put("term", number));
    return (long) number;
  }

  /** Settles, and so frees the lock, only after everyone has been told that the term is over. */
  private Promise<Void> serve(Lock lock, Term started) {
    Promise<Void> served = new Promise<>();
    Signal end = started.signal();
    double since = platform.clock().now();
    Subscription onClose = closing.onAbort(end::abort);
    lock.signal().onAbort(end::abort);
    end.onAbort(
        reason -> {
          onClose.cancel();
          term = null;
          if (platform.clock().now() - since > LONGEST_PAUSE) {
            pause = FIRST_PAUSE;
          }
          listeners.emit(false, platform::report);
          platform.clock().microtask(() -> served.resolve(null));
        });
    term = started;
    listeners.emit(true, platform::report);
    if (!end.isAborted()) {
      Promise.attempt(() -> lead.apply(started))
          .listen(
              nothing -> {},
              error -> {
                // Work that fails because its term has ended has only done as it was told.
                if (!end.isAborted()) {
                  leadFailed = true;
                  end.abort(error);
                  served.reject(error);
                }
              });
    }
    return served;
  }

  private Promise<Void> afterFailure(Throwable error) {
    boolean lost = !leadFailed && BatonException.is(error, BatonException.Code.LOCK_LOST);
    leadFailed = false;
    if (lost || closing.isAborted()) {
      return Promise.done();
    }
    platform.report(error);
    Promise<Void> rested = new Promise<>();
    Subscription timer = platform.clock().after(pause, () -> rested.resolve(null));
    Subscription onClose = closing.onAbort(reason -> rested.resolve(null));
    pause = Math.min(pause * 2, LONGEST_PAUSE);
    return rested.always(timer::cancel).always(onClose::cancel);
  }
}
