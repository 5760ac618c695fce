package dev.tabbaton.upload;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.coordination.Delays;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.Blob;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gets one upload's bytes to the server, from wherever the server says it has got to. */
final class Sender {
  private static final double SILENCE = 60_000;
  private static final double TELL_EVERY = 100;
  private static final double STORE_EVERY = 2_000;

  /** How long a new address waits to be stored before the bytes go anyway. */
  private static final double STORE_PATIENCE = 2_000;

  private static final int RESTARTS = 3;

  private final Jobs jobs;
  private final Job job;
  private final Signal stop;
  private final Supplier<@Nullable Lock> lock;
  private final Transport transport;
  private final long size;
  private @Nullable String url;

  /** What the server has confirmed, or -1 when it must be asked. */
  private long offset = -1;

  private long furthest;
  private int failures;
  private int restarts;
  private double toldAt = Double.NEGATIVE_INFINITY;
  private Subscription telling = Subscription.NONE;
  private double storedAt;
  private @Nullable Consumer<Entry> outcome;

  Sender(Jobs jobs, Job job, Signal stop, Supplier<@Nullable Lock> lock) {
    this.jobs = jobs;
    this.job = job;
    this.stop = stop;
    this.lock = lock;
    transport = jobs.options.transport();
    size = job.entry.size;
    url = job.entry.url;
  }

  /** Gives the edit that records how it ended, or rejects if the turn stopped it. */
  Promise<Consumer<Entry>> send() {
    job.sending = true;
    job.error = null;
    storedAt = jobs.platform.clock().now();
    jobs.keeper.keep(job);
    if (job.entry.status == Entry.Status.NEEDS_FILE) {
      store();
    }
    jobs.publish();
    return Promise.loop(() -> step().recover(this::failed).map(stepped -> outcome == null))
        .always(() -> telling.cancel())
        .map(ended -> Objects.requireNonNull(outcome));
  }

  private Promise<Void> step() {
    String address = url;
    Blob bytes = job.bytes;
    boolean finishing = address != null && offset == size;
    Watchdog watchdog =
        new Watchdog(jobs.platform, finishing ? Double.POSITIVE_INFINITY : SILENCE, stop);
    Transport.Target target = job.entry.target(watchdog.signal);
    if (address == null) {
      return watchdog.watch(() -> transport.create(target)).then(this::created);
    } else if (offset < 0) {
      return watchdog.watch(() -> transport.offset(target, address)).then(at -> confirmed(at, 0));
    } else if (finishing) {
      return watchdog
          .watch(() -> transport.finish(target, address))
          .then(finished -> endAs(Entry.Status.DONE, null));
    } else if (bytes == null) {
      return endAs(Entry.Status.NEEDS_FILE, null);
    }
    long from = offset;
    LongConsumer progress =
        position -> {
          if (!watchdog.signal.isAborted() && offset == from) {
            watchdog.feed();
            show(Math.max(from, Math.min(position, size)));
          }
        };
    return watchdog
        .watch(() -> transport.send(target, address, bytes, from, progress))
        .then(at -> confirmed(at, from + 1));
  }

  private Promise<Void> created(String address) {
    url = address;
    job.entry.url = address;
    furthest = 0;
    failures = 0;
    return confirmed(0, 0)
        .then(shown -> Delays.unless(stop, Delays.atMost(jobs.platform, STORE_PATIENCE, store())));
  }

  private Promise<Void> confirmed(long at, long least) {
    if (at < least || at > size) {
      return Promise.rejected(
          new BatonException(
              BatonException.Code.MISUSE,
              "The transport gave offset "
                  + at
                  + " for \""
                  + job.entry.name
                  + "\", but it must be from "
                  + least
                  + " to "
                  + size
                  + "."));
    }
    if (at > furthest) {
      furthest = at;
      failures = 0;
    }
    offset = at;
    job.error = null;
    show(at);
    return Promise.done();
  }

  private void show(long sent) {
    double now = jobs.platform.clock().now();
    job.sent = sent;
    telling.cancel();
    if (now - toldAt >= TELL_EVERY) {
      tell();
    } else {
      telling = jobs.platform.clock().after(toldAt + TELL_EVERY - now, this::tell);
    }
    if (now - storedAt >= STORE_EVERY) {
      store();
    }
    jobs.publish();
  }

  private void tell() {
    toldAt = jobs.platform.clock().now();
    jobs.peers.tellProgress(job);
  }

  /** The stored count is only for show. The server's offset decides where sending goes on. */
  private Promise<Void> store() {
    storedAt = jobs.platform.clock().now();
    Promise<Void> stored =
        jobs.change(
            job,
            lock.get(),
            entry -> {
              entry.url = url;
              entry.sent = job.sent;
              entry.status =
                  entry.status == Entry.Status.NEEDS_FILE ? Entry.Status.ACTIVE : entry.status;
            });
    stored.listen(
        done -> {},
        error -> {
          if (BatonException.is(error, BatonException.Code.LOCK_LOST)) {
            stop.abort(error);
          }
        });
    return stored;
  }

  private Promise<Void> failed(Throwable error) {
    if (stop.isAborted()) {
      return Promise.rejected(error);
    }
    offset = -1;
    Transport.Refusal refusal = error instanceof Transport.Refusal given ? given : null;
    Throwable shown = refusal == null ? error : Objects.requireNonNull(refusal.getCause());
    if (refusal != null && refusal.isGone() && url != null && restarts++ < RESTARTS) {
      url = null;
      return Promise.done();
    } else if (refusal == null
        ? BatonException.is(error, BatonException.Code.MISUSE)
        : !refusal.mayPass()) {
      return endAs(Entry.Status.FAILED, shown);
    }
    job.error = shown;
    jobs.publish();
    // To a request, a file that changed on disk looks like a network failure.
    return Delays.backOff(jobs.platform, failures++, stop)
        .then(woken -> Delays.unless(stop, jobs.keeper.find(job, false)))
        .then(found -> found ? Promise.done() : endAs(Entry.Status.NEEDS_FILE, null));
  }

  private Promise<Void> endAs(Entry.Status status, @Nullable Throwable error) {
    job.error = error;
    outcome =
        entry -> {
          entry.url = url;
          entry.sent = job.sent;
          if (status == Entry.Status.DONE || entry.status != Entry.Status.PAUSED) {
            entry.become(status);
            entry.error = error == null ? null : String.valueOf(error.getMessage());
          }
        };
    return Promise.done();
  }
}
