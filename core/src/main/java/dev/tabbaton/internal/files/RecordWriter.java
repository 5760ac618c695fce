package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.util.Alarm;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Commits changes to a store of records, for the one owner that may write to it.
 *
 * <p>These always hold:
 *
 * <ul>
 *   <li>One commit is under way at a time, and it has every change that was made before it began.
 *       So the store holds the changes up to some moment, and none after it.
 *   <li>A commit first reads who the store's owner is, in the same transaction. Once a later owner
 *       has put its name there, nothing of this one's lands.
 *   <li>After a failure that a caller of {@link #together} is told of, nothing more is committed.
 *       Any other failure leaves its changes for the next commit.
 * </ul>
 */
public final class RecordWriter {
  private static final String OWNER = "owner";

  /** Changes that nobody waits for may share the next commit, if that comes within this time. */
  private static final double LINGER = 50;

  private final RecordStores.Store store;
  private final Clock clock;
  private final Value name;
  private final Alarm alarm;
  private final Promise<BatonException> replaced = new Promise<>();

  /** The last owner's name, if that had to stay because there was no room for its own. */
  private @Nullable String predecessor;

  /** By key. A value of the kind {@code NULL} deletes its record. */
  private Map<String, Value> unsent = new HashMap<>();

  /** Those that wait for the commit of {@link #unsent}. */
  private List<Promise<Void>> waiting = new ArrayList<>();

  private double changes;
  private int gathering;
  private boolean committing;
  private @Nullable Throwable ended;

  RecordWriter(Platform platform, RecordStores.Store store) {
    this.store = store;
    clock = platform.clock();
    name = platform.values().string(platform.randomId());
    alarm = new Alarm(clock, this::store);
  }

  /** Becomes the store's owner, and gives the record {@code key} as it is at that moment. */
  Promise<Value> claim(String key) {
    List<Value> found = new ArrayList<>();
    return store
        .update(
            List.of(OWNER, key),
            transaction -> {
              found.add(transaction.get(key));
              found.add(transaction.get(OWNER));
              transaction.put(OWNER, name);
              return found.get(0);
            })
        .recover(
            error -> {
              if (!StorageErrors.isQuota(error) || found.isEmpty()) {
                return Promise.rejected(error);
              }
              // It must still be possible to read, and to export, when the storage is full.
              predecessor = ownerIn(found.get(1));
              return Promise.resolved(found.get(0));
            });
  }

  /** Resolves if it finds that a later owner has claimed the store. */
  public Promise<BatonException> replaced() {
    return replaced;
  }

  /** Reads a record as it is stored. It notices a later owner too. */
  Promise<Value> read(String key) {
    return Promise.all(List.of(store.get(key), store.get(OWNER)))
        .map(
            found -> {
              if (!isOwn(found.get(1))) {
                replaced.resolve(takenOver());
              }
              return found.get(0);
            });
  }

  void put(String key, Value value) {
    if (ended == null) {
      changes++;
      unsent.put(key, value);
      alarm.ringBy(clock.now() + LINGER);
    }
  }

  /**
   * Runs {@code work}, and puts all that it changes into one commit.
   *
   * @param stored resolves when that is durable, or as soon as the work has failed or has changed
   *     nothing. If it rejects with {@code QuotaExceededError}, none of it is ever stored.
   */
  public <T extends @Nullable Object> Promise<T> together(
      Supplier<Promise<T>> work, Promise<Void> stored) {
    double before = changes;
    gathering++;
    Promise<T> done = Promise.attempt(work);
    done.handle(
        (result, error) -> {
          gathering--;
          if (error == null && (changes > before || ended != null)) {
            store()
                .listen(
                    stored::resolve,
                    failure -> {
                      ended = failure;
                      stored.reject(failure);
                    });
          } else {
            commitIfDue();
            stored.resolve(null);
          }
        });
    return done;
  }

  /** Resolves once every change so far is durable. */
  public Promise<Void> store() {
    Promise<Void> stored = new Promise<>();
    waiting.add(stored);
    commitIfDue();
    return stored;
  }

  /** Drops what is not on its way yet. */
  public void close() {
    ended = new PlatformException(PlatformException.INVALID_STATE, "The store is closed.");
    unsent.clear();
    alarm.cancel();
    store.close();
  }

  private void commitIfDue() {
    if (committing || gathering > 0 || waiting.isEmpty()) {
      return;
    }
    Map<String, Value> batch = unsent;
    List<Promise<Void>> told = waiting;
    unsent = new HashMap<>();
    waiting = new ArrayList<>();
    committing = true;
    Promise<Void> commit =
        ended != null
            ? Promise.rejected(ended)
            : batch.isEmpty()
                ? Promise.done()
                : store.update(List.of(OWNER), transaction -> write(transaction, batch)).toVoid();
    commit.handle(
        (done, error) -> {
          if (error != null) {
            unsent.forEach(batch::put);
            unsent = batch;
          }
          told.forEach(commit::forwardTo);
          committing = false;
          commitIfDue();
        });
  }

  private boolean write(Records.Transaction transaction, Map<String, Value> batch) {
    Value owner = transaction.get(OWNER);
    if (!isOwn(owner)) {
      throw takenOver();
    } else if (!name.asString().equals(ownerIn(owner))) {
      transaction.put(OWNER, name);
    }
    batch.forEach(
        (key, value) -> {
          if (value.isNull()) {
            transaction.delete(key);
          } else {
            transaction.put(key, value);
          }
        });
    return true;
  }

  private boolean isOwn(Value stored) {
    String owner = ownerIn(stored);
    return owner.equals(name.asString()) || owner.equals(predecessor);
  }

  private static String ownerIn(Value stored) {
    return stored.isNull() ? "" : stored.asString();
  }

  private static BatonException takenOver() {
    return new BatonException(
        BatonException.Code.STORAGE_UNAVAILABLE, "Another worker has taken its files over.");
  }
}
