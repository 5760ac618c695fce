package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.Blob;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One upload, and what this tab has to do with it. */
final class Job {
  final String id;
  Entry entry;

  /** False while only this tab knows of it, when it needs no lock. */
  boolean stored;

  /** Resolves once a new job is listed, or with the stored upload that it turned out to repeat. */
  final Promise<Job> admitted = new Promise<>();

  /** Tries to store the record of a job that has none. */
  Function<Lock, Promise<Void>> record = lock -> Promise.done();

  @Nullable Blob bytes;
  @Nullable Turn turn;
  boolean addedHere;
  boolean sending;
  boolean elsewhere;
  boolean keeping;
  long sent;

  /** Whether its sender has given up its slot for the length of a pause. */
  boolean resting;

  /** Set when that pause is over, and resolved when it has a slot again. */
  @Nullable Promise<Void> wantedSlot;

  /** The error as it was thrown, which only the sender has. */
  @Nullable Throwable error;

  private @Nullable Upload view;

  Job(Entry entry) {
    this.id = entry.id;
    this.entry = entry;
    this.sent = entry.sent;
  }

  void accept(Entry newer) {
    if (!sending) {
      // Word of progress is fresher than the record, but it counts bytes that may then be refused.
      boolean goesOn = Objects.equals(entry.url, newer.url) && newer.status != Entry.Status.FAILED;
      sent = goesOn ? Math.max(sent, newer.sent) : newer.sent;
    }
    // A cancellation can overtake the storing of a new address, which is needed to abandon it.
    if (newer.url == null && newer.status == Entry.Status.CANCELLED) {
      newer.url = entry.url;
    }
    entry = newer;
  }

  /** Whether there is something to send, or a cancellation to pass on. */
  boolean hasWork() {
    return entry.status == Entry.Status.ACTIVE
        || entry.status == Entry.Status.CANCELLED
        || (entry.status == Entry.Status.NEEDS_FILE && bytes != null);
  }

  boolean isListed() {
    return admitted.isSettled() && (!entry.hasEnded() || entry.status == Entry.Status.DONE);
  }

  /** The same object until something changes. */
  @SuppressWarnings("ReferenceEquality")
  Upload view() {
    Upload.State state = state();
    if (state != Upload.State.FAILED
        && state != Upload.State.UPLOADING
        && state != Upload.State.QUEUED) {
      error = null;
    } else if (state == Upload.State.FAILED && error == null) {
      error = new IllegalStateException(entry.error);
    }
    long shown = state == Upload.State.DONE ? entry.size : sent;
    if (view == null
        || view.state() != state
        || view.sent() != shown
        || view.error() != error
        || !Objects.equals(view.url(), entry.url)) {
      view = new Upload(id, entry.name, entry.size, shown, entry.metadata, state, entry.url, error);
    }
    return view;
  }

  private Upload.State state() {
    return switch (entry.status) {
      case PAUSED -> Upload.State.PAUSED;
      case FAILED -> Upload.State.FAILED;
      case DONE -> Upload.State.DONE;
      case NEEDS_FILE -> bytes == null ? Upload.State.NEEDS_FILE : Upload.State.QUEUED;
      default ->
          sending
              ? Upload.State.UPLOADING
              : elsewhere ? Upload.State.ELSEWHERE : Upload.State.QUEUED;
    };
  }
}
