package dev.tabbaton.upload;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.Blob;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets one upload's bytes to the server, from wherever the server says it has got to.
 *
 * <p>A full offset is not an acceptance, since a server stores the last byte before it judges the
 * file. Only a success that this sender has heard is one: of the last send, or of a request to
 * confirm. So nothing about it need be stored, and a successor simply asks.
 */
final class Sender {
  private static final double SILENCE = 60_000;

  /** The silence that is borne once a verdict has been missed, since judging may just be slow. */
  private static final double LONG_SILENCE = 600_000;

  private static final double TELL_EVERY = 100;
  private static final double STORE_EVERY = 2_000;

  /** How long a new address waits to be stored before the bytes go anyway. */
  private static final double STORE_PATIENCE = 2_000;

  private static final int RESTARTS = 3;

  /**
   * How often a server may fail to confirm before the upload starts over, which takes about two
   * minutes. Some never can: tus on S3 answers 500 once the object is made.
   */
  private static final int CONFIRMATIONS = 10;

  private final Jobs jobs;
  private final Job job;
  private final Signal stop;
  private final Supplier<@Nullable Lock> lock;
  private final Transport transport;
  private final long size;
  private final Retries retries = new Retries();
  private @Nullable String url;

  /** What the server says it has, or -1 when it must be asked. */
  private long offset = -1;

  /** An empty file is judged when it is created, so its address is its acceptance. */
  private boolean accepted;

  private int failedConfirmations;
  private boolean missedVerdict;

  /** The last failure, which is shown if the server can never be brought to a verdict. */
  private @Nullable Throwable lastError;

  private @Nullable ChunkLimit chunkLimit;

  /** That of the last send. The tab's limit may have changed since. */
  private long lastChunkSize;

  /** The 413 that the last send met, until the offset shows what it was about. */
  private @Nullable Throwable tooLarge;

  /** Where the last call began if it was a send that got no answer, or else -1. */
  private long unansweredAt = -1;

  private long furthest;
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
    accepted = size == 0;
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
    boolean complete = address != null && offset == size;
    Watchdog watchdog = new Watchdog(jobs.platform, bearableSilence(), stop);
    Transport.Target target = job.entry.target(chunkSize(), watchdog.signal);
    if (address == null) {
      return watchdog.watch(() -> transport.create(target)).then(this::created);
    } else if (offset < 0) {
      return watchdog.watch(() -> transport.offset(target, address)).then(this::located);
    } else if (complete && accepted) {
      return watchdog.watch(() -> transport.finish(target, address)).then(finished -> done());
    } else if (complete) {
      return watchdog
          .watch(() -> transport.confirm(target, address))
          .recover(this::confirmationFailed)
          .then(this::judged);
    } else if (bytes == null) {
      return endAs(Entry.Status.NEEDS_FILE, null);
    }
    long from = offset;
    lastChunkSize = target.chunkSize();
    LongConsumer progress =
        position -> {
          if (!watchdog.signal.isAborted() && offset == from) {
            watchdog.feed();
            show(Math.max(from, Math.min(position, size)));
          }
        };
    return watchdog
        .watch(() -> transport.send(target, address, bytes, from, progress))
        .then(
            at -> {
              if (at == from) {
                throw new IllegalStateException(
                    "The server answered, but stored no more of \"" + job.entry.name + "\".");
              }
              accepted = at == size;
              return reached(at, from);
            });
  }

  private long chunkSize() {
    if (!transport.takesAnyChunkSize()) {
      return job.entry.chunkSize;
    }
    long wanted = Math.min(job.entry.chunkSize, jobs.options.chunkSize());
    ChunkLimit limit = chunkLimit != null ? chunkLimit : jobs.chunkLimit;
    return limit == null ? wanted : limit.apply(wanted, jobs.platform.clock().now());
  }

  /**
   * Goes on from the server's offset, with smaller chunks if the last one may have been too large.
   * A page often cannot read a proxy's 413, which has no CORS headers or comes with a reset. All it
   * sees then is that a chunk gets nowhere while the server can be reached.
   */
  private Promise<Void> located(long at) {
    Throwable refused = tooLarge;
    boolean shrinks = at < size && (refused != null || at == unansweredAt);
    ChunkLimit smaller =
        shrinks ? ChunkLimit.below(lastChunkSize, size - at, jobs.platform.clock().now()) : null;
    tooLarge = null;
    unansweredAt = -1;
    if (smaller != null) {
      chunkLimit = smaller;
    }
    return reached(at, 0)
        .then(
            shown ->
                refused != null && smaller == null
                    ? endAs(Entry.Status.FAILED, refused)
                    : Promise.done());
  }

  /** Only a limit that has carried a file to its end is passed on to the tab's other uploads. */
  private Promise<Void> done() {
    if (chunkLimit != null) {
      jobs.chunkLimit = chunkLimit;
    }
    return endAs(Entry.Status.DONE, null);
  }

  private double bearableSilence() {
    if (url == null || offset < 0) {
      return SILENCE;
    } else if (offset == size) {
      return accepted ? Double.POSITIVE_INFINITY : LONG_SILENCE;
    }
    return missedVerdict ? LONG_SILENCE : SILENCE;
  }

  private Promise<Boolean> confirmationFailed(Throwable error) {
    boolean passing = error instanceof Transport.Refusal refusal && refusal.mayPass();
    return passing && ++failedConfirmations >= CONFIRMATIONS
        ? Promise.resolved(false)
        : Promise.rejected(error);
  }

  /** With no verdict to be had, only sending the file again makes the server give one. */
  private Promise<Void> judged(boolean yes) {
    accepted = yes;
    if (yes) {
      return Promise.done();
    }
    Throwable why =
        lastError != null
            ? lastError
            : new IllegalStateException(
                "The server cannot say whether it accepted \"" + job.entry.name + "\".");
    missedVerdict = true;
    return startOver(why);
  }

  private Promise<Void> startOver(Throwable why) {
    if (restarts >= RESTARTS) {
      return endAs(Entry.Status.FAILED, why);
    }
    url = null;
    tooLarge = null;
    return goOnAfter(why, Delays.backOff(jobs.platform, restarts++, stop));
  }

  private Promise<Void> created(String address) {
    url = address;
    job.entry.url = address;
    accepted = size == 0;
    failedConfirmations = 0;
    furthest = 0;
    retries.reset();
    return reached(0, 0)
        .then(shown -> Delays.unless(stop, Delays.atMost(jobs.platform, STORE_PATIENCE, store())));
  }

  private Promise<Void> reached(long at, long least) {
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
      retries.reset();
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
    Retries.Call call = currentCall();
    Transport.Refusal refusal = error instanceof Transport.Refusal given ? given : null;
    Throwable shown = refusal == null ? error : Objects.requireNonNull(refusal.getCause());
    boolean mayShrink = call == Retries.Call.SEND && transport.takesAnyChunkSize();
    unansweredAt = mayShrink && refusal == null ? offset : -1;
    offset = -1;
    if (mayShrink && refusal != null && refusal.status == 413) {
      tooLarge = shown;
      return Retries.pause(jobs.platform, error, 0, stop);
    }
    Retries.Next next = retries.after(call, error, job.entry.retried);
    if (next == Retries.Next.FAIL) {
      return endAs(Entry.Status.FAILED, shown);
    } else if (next == Retries.Next.START_OVER) {
      return startOver(shown);
    }
    lastError = shown;
    Promise<Void> pause = Retries.pause(jobs.platform, error, retries.failures++, stop);
    return goOnAfter(shown, next == Retries.Next.REST ? jobs.rest(job, pause, stop) : pause);
  }

  private Retries.Call currentCall() {
    if (url == null) {
      return Retries.Call.CREATE;
    } else if (offset < 0) {
      return Retries.Call.OFFSET;
    }
    return offset < size ? Retries.Call.SEND : Retries.Call.END;
  }

  private Promise<Void> goOnAfter(Throwable why, Promise<Void> pause) {
    job.error = why;
    jobs.publish();
    // To a request, a file that changed on disk looks like a network failure.
    return pause
        .then(woken -> Delays.unless(stop, jobs.keeper.find(job, false)))
        .then(found -> found ? Promise.done() : endAs(Entry.Status.NEEDS_FILE, null));
  }

  private Promise<Void> endAs(Entry.Status status, @Nullable Throwable error) {
    job.error = error;
    outcome =
        entry -> {
          // An address is kept until there is a new one, since it may yet work again.
          entry.url = url != null ? url : entry.url;
          entry.sent = job.sent;
          if (status == Entry.Status.DONE || entry.status != Entry.Status.PAUSED) {
            entry.become(status);
            entry.error = error == null ? null : String.valueOf(error.getMessage());
          }
        };
    return Promise.done();
  }
}
