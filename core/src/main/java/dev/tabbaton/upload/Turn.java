package dev.tabbaton.upload;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This tab's bid for one upload: it waits for the lock, holds it while it works, and is over. */
final class Turn {
  /** How long a tab without the file waits for another to offer it. */
  private static final double OFFER = 500;

  /** How long a tab whose storage failed waits before it bids again. */
  private static final double REST = 5_000;

  private static final double ABANDON = 30_000;
  private static final int ABANDON_RETRIES = 4;

  final Promise<Void> over = new Promise<>();

  private final Jobs jobs;
  private final Job job;
  private final boolean cancelling;
  private final Signal stop = new Signal();
  private final String lockName;
  private final LockOptions asking;
  private @Nullable Lock lock;

  Turn(Jobs jobs, Job job) {
    this.jobs = jobs;
    this.job = job;
    job.turn = this;
    cancelling = job.entry.status == Entry.Status.CANCELLED;
    lockName = Locks.RESERVED + "upload:" + job.id;
    asking = LockOptions.EXCLUSIVE.yielding().waiting(Wait.FOREVER.with(stop));
  }

  /** Stops if its job no longer wants what it is doing. */
  void review() {
    boolean cancelled = job.entry.status == Entry.Status.CANCELLED;
    if (jobs.closed.isAborted() || !job.hasWork() || cancelled != cancelling) {
      stop.abort(
          new BatonException(BatonException.Code.CLOSED, "The upload has stopped in this tab."));
    }
  }

  /** An upload that other tabs may know of runs only where the lock is won. */
  void contend() {
    if (!job.stored) {
      begin();
      return;
    }
    end(
        jobs.locks
            .tryLock(lockName, asking, this::hold)
            .then(
                attempt -> {
                  if (attempt.acquired()) {
                    return Promise.done();
                  }
                  job.elsewhere = true;
                  jobs.reconcile();
                  return jobs.locks.withLock(lockName, asking, this::hold);
                }));
  }

  /**
   * For an upload with no record. That is stored under the lock, so no other tab can get in first.
   * Until then no other tab knows of it, so the work waits only for {@code job.admitted}.
   */
  void begin() {
    boolean justPicked = !job.admitted.isSettled();
    Promise<Void> work = Delays.unless(stop, job.admitted).then(admitted -> work(justPicked));
    Promise<Void> holding =
        jobs.locks.withLock(
            lockName,
            asking,
            held -> {
              lock = held;
              held.signal().onAbort(stop::abort);
              return job.record
                  .apply(held)
                  .always(() -> jobs.admit(job))
                  .then(recorded -> Delays.settled(work));
            });
    end(Delays.settled(holding).always(() -> jobs.admit(job)).then(released -> work));
  }

  private Promise<Void> hold(Lock held) {
    lock = held;
    held.signal().onAbort(stop::abort);
    job.elsewhere = false;
    return Delays.unless(stop, jobs.store.read(job.entry))
        .then(
            entry -> {
              jobs.take(job, entry);
              jobs.reconcile();
              return work(false);
            });
  }

  private Promise<Void> work(boolean justPicked) {
    review();
    if (stop.isAborted()) {
      return Promise.done();
    } else if (cancelling) {
      return Delays.unless(stop, abandon(0))
          .then(told -> conclude(entry -> entry.status = Entry.Status.REMOVED));
    }
    return Delays.unless(stop, justPicked ? Promise.resolved(true) : locate())
        .then(
            found ->
                found
                    ? new Sender(jobs, job, stop, () -> lock).send().then(this::conclude)
                    : conclude(
                        entry ->
                            entry.status =
                                entry.status == Entry.Status.ACTIVE
                                    ? Entry.Status.NEEDS_FILE
                                    : entry.status));
  }

  private Promise<Boolean> locate() {
    return jobs.keeper
        .find(job, false)
        .then(
            found ->
                found
                    ? Promise.resolved(true)
                    : Delays.sleep(jobs.platform, OFFER, stop)
                        .then(woken -> jobs.keeper.find(job, false)));
  }

  /** If the outcome cannot be stored, this tab at least must not do the work again. */
  private Promise<Void> conclude(Consumer<Entry> outcome) {
    return jobs.change(job, lock, outcome)
        .recover(
            error -> {
              if (BatonException.is(error, BatonException.Code.LOCK_LOST)) {
                return Promise.rejected(error);
              }
              outcome.accept(job.entry);
              return Promise.done();
            });
  }

  /** Gives up after a few tries, and leaves the rest to the server's own expiry. */
  private Promise<Void> abandon(int failures) {
    String url = job.entry.url;
    if (url == null) {
      return Promise.done();
    }
    Watchdog watchdog = new Watchdog(jobs.platform, ABANDON, stop);
    Transport.Target target = job.entry.target(job.entry.chunkSize, watchdog.signal);
    return watchdog
        .watch(() -> jobs.options.transport().abandon(target, url))
        .recover(
            error ->
                failures == ABANDON_RETRIES
                        || (error instanceof Transport.Refusal refusal && !refusal.mayPass())
                    ? Promise.done()
                    : Retries.pause(jobs.platform, error, failures, stop)
                        .then(woken -> abandon(failures + 1)));
  }

  private void end(Promise<Void> work) {
    Promise<Void> rested =
        work.always(() -> job.sending = false)
            .recover(
                error -> {
                  if (stop.isAborted() || BatonException.is(error, BatonException.Code.LOCK_LOST)) {
                    return Promise.done();
                  }
                  job.error = Failures.worded("upload \"" + job.entry.name + "\"", error);
                  jobs.publish();
                  return Delays.sleep(jobs.platform, REST, stop);
                });
    // In a microtask, so that a turn that ends at once does not start the next inside reconcile.
    Delays.settled(rested)
        .always(
            () ->
                jobs.platform
                    .clock()
                    .microtask(
                        () -> {
                          job.turn = null;
                          job.elsewhere = false;
                          jobs.reconcile();
                          over.resolve(null);
                        }));
  }
}
