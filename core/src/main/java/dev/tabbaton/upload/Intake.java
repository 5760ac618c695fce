package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.locks.Lock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One call of {@link Uploads#add}: it joins the file's unfinished upload, or begins a new one. */
final class Intake {
  /**
   * How long a new upload waits on storage, which another tab can block, before it starts anyway.
   */
  private static final double PATIENCE = 2_000;

  private final Jobs jobs;
  private final UploadFile file;
  private final @Nullable Map<String, String> metadata;
  private final Promise<Void> impatient = new Promise<>();

  /** Uploads that looked like this file's and were not. */
  private final Set<String> different = new HashSet<>();

  private double sample;

  Intake(Jobs jobs, UploadFile file, @Nullable Map<String, String> metadata) {
    this.jobs = jobs;
    this.file = file;
    this.metadata = metadata;
  }

  Promise<Job> start() {
    return Checksums.sample(file.bytes())
        .then(
            sum -> {
              sample = sum;
              Subscription timer =
                  jobs.platform.clock().after(PATIENCE, () -> impatient.resolve(null));
              Promise<Void> ready = new Promise<>();
              jobs.loaded.forwardTo(ready);
              impatient.forwardTo(ready);
              return Delays.unless(jobs.closed, ready.then(loaded -> place()))
                  .always(timer::cancel);
            });
  }

  private Promise<Job> place() {
    if (jobs.closed.reason() != null) {
      return Promise.rejected(jobs.closed.reason());
    }
    for (Job job : jobs.byId.values()) {
      if (resembles(job.entry) && !different.contains(job.id)) {
        return job.admitted.then(this::joinIfSame);
      }
    }
    Job job = begin();
    return job.admitted.then(
        admitted -> admitted.id.equals(job.id) ? Promise.resolved(job) : joinIfSame(admitted));
  }

  private boolean resembles(Entry entry) {
    return !entry.hasEnded()
        && entry.size == file.bytes().size()
        && entry.sampleSum == sample
        && entry.name.equals(file.name())
        && (metadata == null || metadata.equals(entry.metadata));
  }

  /** Goes by the record, since the upload may have finished in another tab a moment ago. */
  private Promise<Job> joinIfSame(Job job) {
    different.add(job.id);
    return Checksums.restMatches(job.entry, file, jobs.closed)
        .then(
            same -> {
              if (!same) {
                return place();
              }
              job.bytes = job.sending ? job.bytes : file.bytes();
              job.addedHere = true;
              Promise<Void> resumed =
                  jobs.change(job, null, entry -> entry.become(Entry.Status.ACTIVE));
              return Delays.atMost(jobs.platform, PATIENCE, resumed)
                  .then(
                      stored -> {
                        if (job.entry.hasEnded() && job.entry.status != Entry.Status.DONE) {
                          return place();
                        }
                        share(job);
                        jobs.reconcile();
                        return Promise.resolved(job);
                      });
            });
  }

  private Job begin() {
    Job job = new Job(newEntry());
    job.bytes = file.bytes();
    job.addedHere = true;
    boolean startsNow = jobs.freeSlots(true) > 0;
    jobs.byId.put(job.id, job);
    job.record = lock -> record(job, lock);
    if (startsNow) {
      new Turn(jobs, job).begin();
    } else {
      record(job, null).always(() -> jobs.admit(job));
    }
    impatient.always(() -> jobs.admit(job));
    return job;
  }

  private Promise<Void> record(Job job, @Nullable Lock lock) {
    // A queued job that started while its record was held up is left to its turn and its lock.
    BooleanSupplier wanted = () -> lock != null || job.turn == null;
    return Delays.settled(
        jobs.store
            .insert(job, lock, wanted)
            .map(
                entry -> {
                  if (entry.id.equals(job.id)) {
                    share(job);
                  } else if (!job.admitted.isSettled()) {
                    job.entry.status = Entry.Status.REMOVED;
                    job.admitted.resolve(jobs.adopt(entry));
                  }
                  return entry;
                }));
  }

  private void share(Job job) {
    if (file.handle() != null && job.stored) {
      jobs.store.putHandle(job, file.handle());
    }
    jobs.peers.offer(job);
    jobs.keeper.keep(job);
  }

  private Entry newEntry() {
    Entry entry = new Entry();
    entry.id = jobs.platform.randomId();
    entry.name = file.name();
    entry.type = file.type();
    entry.size = file.bytes().size();
    entry.chunkSize = jobs.options.chunkSize();
    entry.lastModified = file.lastModified();
    entry.metadata = metadata == null ? Map.of() : new LinkedHashMap<>(metadata);
    entry.sampleSum = sample;
    entry.wholeSum = entry.size <= Checksums.SMALL ? sample : Entry.UNKNOWN;
    entry.addedAt = jobs.platform.clock().wallTime();
    for (Job earlier : jobs.byId.values()) {
      entry.addedAt = Math.max(entry.addedAt, earlier.entry.addedAt + 1);
    }
    List<String> keys = new ArrayList<>(entry.metadata.keySet());
    keys.sort(String::compareTo);
    StringBuilder slot =
        new StringBuilder(entry.size + ":" + (long) sample + ":" + UploadStore.field(entry.name));
    for (String key : keys) {
      slot.append(UploadStore.field(key))
          .append(UploadStore.field(entry.metadata.getOrDefault(key, "")));
    }
    entry.slot = slot.append(different.isEmpty() ? "" : entry.id).toString();
    return entry;
  }
}
