package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The records of one coordinator's name and endpoint. */
final class UploadStore {
  private final Platform platform;
  private final Records records;
  private final String scope;

  UploadStore(Platform platform, Records records, String scope) {
    this.records = records;
    this.platform = platform;
    this.scope = scope;
  }

  /** Puts its length before a text, so that no two lists of texts join into the same key. */
  static String field(String text) {
    return text.length() + ":" + text;
  }

  Promise<List<Entry>> list() {
    return all()
        .map(
            all -> {
              List<Entry> entries = new ArrayList<>();
              for (Value stored : all) {
                Entry entry = Entry.read(stored);
                if (entry != null) {
                  entries.add(entry);
                }
              }
              entries.sort((a, b) -> Double.compare(a.addedAt, b.addedAt));
              return entries;
            });
  }

  /** Tells by its id whether an upload may be unfinished. Any may, if a record cannot be read. */
  Promise<Predicate<String>> unfinished() {
    return all()
        .map(
            all -> {
              Set<String> ids = new HashSet<>();
              for (Value stored : all) {
                Entry entry = Entry.read(stored);
                if (entry == null) {
                  return id -> true;
                } else if (!entry.hasEnded()) {
                  ids.add(entry.id);
                }
              }
              return ids::contains;
            });
  }

  /** Whether a later release has rewritten this upload's record, which then only seems gone. */
  Promise<Boolean> isTakenOver(Entry known) {
    return records.get(openKey(known)).map(Entry::isLater);
  }

  private Promise<List<Value>> all() {
    return records.list("upload:" + scope);
  }

  Promise<Value> handle(String id) {
    return records.get(handleKey(id));
  }

  Promise<Boolean> putHandle(Job job, Value handle) {
    return records.update(
        List.of(openKey(job.entry)),
        transaction -> {
          boolean open = find(transaction, openKey(job.entry), job.id) != null;
          if (open) {
            transaction.put(handleKey(job.id), handle);
          }
          return open;
        });
  }

  /**
   * Stores a new job and gives its entry, or gives the unfinished upload that has its slot. A job
   * that was admitted meanwhile is under way, so it takes a slot of its own instead.
   */
  Promise<Entry> insert(Job job, @Nullable Lock lock, BooleanSupplier wanted) {
    String key = openKey(job.entry);
    boolean[] written = {false};
    return update(
            lock,
            List.of(key),
            transaction -> {
              if (job.stored || job.entry.hasEnded() || !wanted.getAsBoolean()) {
                return job.entry;
              }
              Value taken = transaction.get(key);
              Entry rival = Entry.read(taken);
              if (rival != null && !job.admitted.isSettled()) {
                return rival;
              }
              job.entry.slot += taken.isNull() ? "" : job.id;
              transaction.put(openKey(job.entry), job.entry.write(platform.values()));
              // Already, so that every later change is queued behind this one.
              job.stored = true;
              written[0] = true;
              return job.entry;
            })
        .recover(
            error -> {
              job.stored &= !written[0];
              return Promise.rejected(error);
            });
  }

  /** Edits the record as it is now, under {@code lock} if given. Gives null if there is none. */
  Promise<@Nullable Entry> change(Entry known, @Nullable Lock lock, Consumer<Entry> edit) {
    String openKey = openKey(known);
    String endedKey = endedKey(known);
    return update(
        lock,
        List.of(openKey, endedKey),
        transaction -> {
          Entry open = find(transaction, openKey, known.id);
          Entry entry = open != null ? open : find(transaction, endedKey, known.id);
          if (entry == null) {
            return null;
          }
          boolean wasDone = entry.status == Entry.Status.DONE;
          edit.accept(entry);
          entry.revision++;
          entry.changedAt = platform.clock().wallTime();
          if (open != null && entry.hasEnded()) {
            transaction.delete(openKey);
            transaction.delete(handleKey(entry.id));
          }
          if (entry.status == Entry.Status.REMOVED) {
            transaction.delete(endedKey);
            if (wasDone) {
              transaction.put(dismissedKey(entry), entry.dismissal().write(platform.values()));
            }
          } else {
            transaction.put(entry.hasEnded() ? endedKey : openKey, entry.write(platform.values()));
          }
          return entry;
        });
  }

  /** Deletes what is left of a finished upload. */
  Promise<Boolean> forget(Entry finished) {
    return update(
        null,
        List.of(),
        transaction -> {
          transaction.delete(endedKey(finished));
          transaction.delete(dismissedKey(finished));
          return true;
        });
  }

  /** Reads one record as it is now. */
  Promise<@Nullable Entry> read(Entry known) {
    return records
        .get(openKey(known))
        .then(
            open -> {
              Entry entry = Entry.read(open);
              return entry != null && entry.id.equals(known.id)
                  ? Promise.<@Nullable Entry>resolved(entry)
                  : records.get(endedKey(known)).map(Entry::read);
            });
  }

  private <T extends @Nullable Object> Promise<T> update(
      @Nullable Lock lock, List<String> keys, Function<Records.Transaction, T> change) {
    return lock == null ? records.update(keys, change) : lock.update(keys, change);
  }

  private static @Nullable Entry find(Records.Transaction transaction, String key, String id) {
    Entry entry = Entry.read(transaction.get(key));
    return entry != null && entry.id.equals(id) ? entry : null;
  }

  private String openKey(Entry entry) {
    return "upload:" + scope + "open:" + entry.slot;
  }

  private String endedKey(Entry entry) {
    return "upload:" + scope + "ended:" + entry.id;
  }

  private String dismissedKey(Entry entry) {
    return "upload:" + scope + "dismissed:" + entry.id;
  }

  private static String handleKey(String id) {
    return "upload-handle:" + id;
  }
}
