package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.coordination.Delays;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps files for the time when no tab has them, and finds them again. */
final class Keeper {
  private static final long COPIED_AT_ONCE = 32 << 20;
  private static final double BEAT = 1_000;

  /** An upload that sends this much in a beat, and ends within so many, would beat its own copy. */
  private static final long FAST = 32 << 20;

  private static final int BEATS_LEFT = 30;

  private final Jobs jobs;
  private final FileStore files;
  private final Records copies;
  private final String prefix;
  private final Set<String> discarded = new HashSet<>();

  Keeper(Jobs jobs, String scope) {
    this.jobs = jobs;
    FileStore given = jobs.options.files();
    files = given != null ? given : jobs.platform::records;
    copies = new FencedRecords(files.copies(), jobs.wiped);
    prefix = "upload-copy:" + scope;
  }

  /** Stores a copy and the whole checksum, in the background. The upload needs neither. */
  void keep(Job job) {
    Blob bytes = job.bytes;
    if (!job.keeping && job.stored && bytes != null) {
      job.keeping = true;
      (bytes.size() <= COPIED_AT_ONCE ? Promise.done() : untilSlow(job))
          .listen(
              slow -> {
                copy(job, bytes);
                sum(job, bytes);
              },
              closed -> {});
    }
  }

  private Promise<Void> untilSlow(Job job) {
    return Promise.loop(
        () -> {
          long before = job.sent;
          return Delays.sleep(jobs.platform, BEAT, jobs.closed)
              .map(
                  woken -> {
                    long pace = job.sent - before;
                    return pace >= FAST && job.entry.size - job.sent < pace * BEATS_LEFT;
                  });
        });
  }

  private void copy(Job job, Blob bytes) {
    if (job.entry.copied || job.entry.hasEnded()) {
      return;
    }
    Values values = jobs.platform.values();
    Value copy =
        values
            .object()
            .put("format", Entry.FORMAT)
            .put("id", job.id)
            .put("bytes", values.blob(bytes));
    files
        .hasRoomFor(bytes.size())
        .then(room -> room && !job.entry.hasEnded() ? write(job.id, copy) : Promise.resolved(false))
        .then(
            stored ->
                stored
                    ? jobs.change(job, null, entry -> entry.copied = true)
                        .then(noted -> job.entry.hasEnded() ? deleteCopy(job) : Promise.done())
                    : Promise.done());
  }

  private void sum(Job job, Blob bytes) {
    BooleanSupplier wanted =
        () ->
            !job.entry.hasEnded()
                && !jobs.closed.isAborted()
                && job.entry.wholeSum == Entry.UNKNOWN;
    Checksums.whole(bytes, wanted)
        .then(
            sum ->
                wanted.getAsBoolean()
                    ? jobs.change(job, null, entry -> entry.wholeSum = sum)
                    : Promise.done());
  }

  /** Gives the job its bytes if they are anywhere in reach, and takes away any that went bad. */
  Promise<Boolean> find(Job job, boolean askPermission) {
    Blob held = job.bytes;
    return use(job, Promise.ofNullable(held))
        .then(
            found -> {
              if (found) {
                return Promise.resolved(true);
              }
              job.bytes = Objects.equals(job.bytes, held) ? null : job.bytes;
              return use(job, storedCopy(job));
            })
        .then(found -> found ? Promise.resolved(true) : use(job, reopened(job, askPermission)));
  }

  private Promise<@Nullable Blob> storedCopy(Job job) {
    return copies
        .get(prefix + job.id)
        .map(copy -> copy.isNull() ? null : copy.get("bytes").asBlob());
  }

  private Promise<@Nullable Blob> reopened(Job job, boolean ask) {
    return jobs.store
        .handle(job.id)
        .then(
            handle ->
                handle.isNull()
                    ? Promise.<Blob>ofNullable(null)
                    : files
                        .reopen(handle, ask)
                        .then(
                            file ->
                                Checksums.restMatches(job.entry, file, jobs.closed)
                                    .map(same -> same ? file.bytes() : null)));
  }

  private static Promise<Boolean> use(Job job, Promise<@Nullable Blob> source) {
    return source
        .then(
            bytes ->
                bytes == null
                    ? Promise.resolved(false)
                    : Checksums.isIntact(job.entry, bytes)
                        .map(
                            intact -> {
                              job.bytes = intact ? bytes : job.bytes;
                              return intact;
                            }))
        .recover(error -> Promise.resolved(false));
  }

  /** Lets go of an ended job's bytes, and deletes its copy. */
  void discard(Job job) {
    job.bytes = null;
    if (discarded.add(job.id)) {
      deleteCopy(job);
    }
  }

  Promise<Void> deleteCopy(Job job) {
    return jobs.store
        .isTakenOver(job.entry)
        .then(theirs -> theirs ? Promise.done() : write(job.id, null).toVoid());
  }

  /** Deletes the copies whose tab died before it could. A copy is stored only after its record. */
  void sweep() {
    copies
        .list(prefix)
        .then(
            found ->
                found.isEmpty()
                    ? Promise.done()
                    : jobs.store.unfinished().then(needed -> deleteOrphans(found, needed)));
  }

  private Promise<Void> deleteOrphans(List<Value> found, Predicate<String> needed) {
    for (Value copy : found) {
      if (!Entry.isLater(copy) && !needed.test(copy.get("id").asString())) {
        write(copy.get("id").asString(), null);
      }
    }
    return Promise.done();
  }

  private Promise<Boolean> write(String id, @Nullable Value copy) {
    return copies.update(
        List.of(),
        transaction -> {
          if (copy == null) {
            transaction.delete(prefix + id);
          } else {
            transaction.put(prefix + id, copy);
          }
          return true;
        });
  }
}
