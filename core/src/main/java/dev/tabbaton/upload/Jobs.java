package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Platform;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** This tab's picture of the uploads, which it keeps in step with the records. */
final class Jobs {
  final Locks locks;
  final Platform platform;
  final UploadOptions options;
  final UploadStore store;
  final Peers peers;
  final Keeper keeper;
  final Signal closed = new Signal();
  final Signal wiped = new Signal();
  final Map<String, Job> byId = new LinkedHashMap<>();
  final Listeners<Jobs> listeners = new Listeners<>();

  /** Resolves after the first look at the records, whatever came of it. */
  final Promise<Void> loaded = new Promise<>();

  /** What the last upload that needed smaller chunks got through with. */
  @Nullable ChunkLimit chunkLimit;

  private final Expiry expiry;
  private List<Upload> list = List.of();
  private boolean looking;
  private @Nullable Promise<Void> nextLook;

  Jobs(Locks locks, String name, UploadOptions options) {
    this.locks = locks;
    this.options = options;
    platform = locks.platform();
    String scope = UploadStore.field(name) + UploadStore.field(options.endpoint());
    store = new UploadStore(platform, new FencedRecords(platform.records(), wiped), scope);
    expiry = new Expiry(platform.clock(), store);
    keeper = new Keeper(this, scope);
    peers = new Peers(this, scope);
  }

  List<Upload> list() {
    return list;
  }

  /** After a wipe, an empty list is the last thing that listeners hear. */
  void showWiped() {
    list = List.of();
    listeners.emit(this, platform::report);
  }

  /** Reads all the records. Requests that come during a read share the next one. */
  Promise<Void> look() {
    if (closed.isAborted()) {
      return Promise.done();
    } else if (looking) {
      nextLook = nextLook == null ? new Promise<>() : nextLook;
      return nextLook;
    }
    looking = true;
    // A finished upload stays listed here when its record expires. Cancelling it leaves a record.
    Set<Job> missing = new HashSet<>();
    for (Job job : byId.values()) {
      if (job.stored && job.entry.status != Entry.Status.DONE) {
        missing.add(job);
      }
    }
    return Delays.settled(store.list().map(entries -> merge(entries, missing)))
        .always(
            () -> {
              Promise<Void> asked = nextLook;
              nextLook = null;
              looking = false;
              loaded.resolve(null);
              if (asked != null) {
                look().forwardTo(asked);
              }
            });
  }

  private boolean merge(List<Entry> entries, Set<Job> missing) {
    List<Job> found = new ArrayList<>();
    for (Entry entry : entries) {
      Job job = byId.get(entry.id);
      boolean done = entry.status == Entry.Status.DONE;
      if (job != null) {
        missing.remove(job);
        take(job, entry);
      } else if (done ? expiry.isNews(entry) : entry.status != Entry.Status.REMOVED) {
        found.add(adopt(entry));
      }
    }
    expiry.review(entries);
    for (Job job : missing) {
      take(job, null);
    }
    peers.askFor(found);
    for (Job job : found) {
      if (job.entry.status == Entry.Status.NEEDS_FILE) {
        keeper.find(job, false).always(this::reconcile);
      }
    }
    reconcile();
    return true;
  }

  /** Lists a new job and lets it start, with or without a record. */
  void admit(Job job) {
    job.admitted.resolve(job);
    reconcile();
  }

  /** The job of a stored upload. */
  Job adopt(Entry entry) {
    Job job = byId.computeIfAbsent(entry.id, id -> new Job(entry));
    job.stored = true;
    job.admitted.resolve(job);
    return job;
  }

  /** Takes what the store says of a job, which is null if its record has gone. */
  void take(Job job, @Nullable Entry entry) {
    if (entry == null) {
      job.entry.status = job.stored ? Entry.Status.REMOVED : job.entry.status;
    } else if (entry.revision > job.entry.revision && job.entry.status != Entry.Status.REMOVED) {
      job.accept(entry);
    }
  }

  /** Edits a job's record, or just the job if it has none, and acts on the outcome. */
  Promise<Void> change(Job job, @Nullable Lock lock, Consumer<Entry> edit) {
    Promise<@Nullable Entry> stored =
        job.stored ? store.change(job.entry, lock, edit) : Promise.ofNullable(null);
    return stored.then(
        entry -> {
          if (job.stored) {
            take(job, entry);
            peers.nudge();
          } else {
            edit.accept(job.entry);
          }
          reconcile();
          return Promise.done();
        });
  }

  /** Starts and stops turns so that they match the entries, then tells the listeners. */
  void reconcile() {
    List<Job> all = new ArrayList<>(byId.values());
    for (Job job : all) {
      if (job.turn != null) {
        job.turn.review();
      }
      if (job.entry.hasEnded()) {
        keeper.discard(job);
      }
      if (job.entry.status == Entry.Status.REMOVED && job.turn == null) {
        byId.remove(job.id);
      }
    }
    for (boolean own : new boolean[] {true, false}) {
      int free = freeSlots(own);
      for (Job job : all) {
        if (job.addedHere == own
            && isIdle(job)
            && (job.elsewhere || job.entry.hasEnded() || free-- > 0)) {
          new Turn(this, job).contend();
        }
      }
      for (Job job : all) {
        Promise<Void> slot = job.wantedSlot;
        if (slot != null && job.addedHere == own && freeSlots(own) > 0) {
          job.resting = false;
          job.wantedSlot = null;
          platform.clock().microtask(() -> slot.resolve(null));
        }
      }
    }
    publish();
  }

  /**
   * Frees a job's slot during {@code pause}, and then waits for one behind those that are queued.
   */
  Promise<Void> rest(Job job, Promise<Void> pause, Signal stop) {
    job.resting = true;
    reconcile();
    return pause
        .then(
            woken -> {
              Promise<Void> slot = new Promise<>();
              job.wantedSlot = slot;
              reconcile();
              return Delays.unless(stop, slot);
            })
        .always(
            () -> {
              job.resting = false;
              job.wantedSlot = null;
            });
  }

  /**
   * A turn that waits behind another tab takes no slot, nor does a restored one delay a new one.
   */
  int freeSlots(boolean forAddedHere) {
    int free = options.concurrency();
    for (Job job : byId.values()) {
      boolean busy = job.turn != null && !job.elsewhere && !job.resting && !job.entry.hasEnded();
      free -= busy && (job.addedHere || !forAddedHere) ? 1 : 0;
    }
    return free;
  }

  private boolean isIdle(Job job) {
    return job.turn == null && job.admitted.isSettled() && job.hasWork() && !closed.isAborted();
  }

  @SuppressWarnings("ReferenceEquality") // Job.view gives the same object until it changes.
  void publish() {
    List<Upload> next = new ArrayList<>();
    boolean same = true;
    for (Job job : byId.values()) {
      if (job.isListed()) {
        Upload upload = job.view();
        same &= next.size() < list.size() && list.get(next.size()) == upload;
        next.add(upload);
      }
    }
    if ((!same || next.size() != list.size()) && !closed.isAborted()) {
      list = Collections.unmodifiableList(next);
      listeners.emit(this, platform::report);
    }
  }
}
