package dev.tabbaton.sync;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sync's two records. The snapshot can be large. The head is small enough to poll: it has the
 * version, and the idempotency key and claim of an attempt that has not committed.
 */
final class SyncStore {
  private static final int FORMAT = 1;

  /** What a tab needs in order to tell whether it is behind. */
  record Head(long version, double syncedAt, boolean attempted) {
    /** The time tells two snapshots apart when site data was cleared between them. */
    boolean isOf(Snapshot snapshot) {
      return version == snapshot.version() && syncedAt == snapshot.syncedAt();
    }
  }

  /**
   * The start of an attempt.
   *
   * @param key null if {@code current} needs no fetch
   * @param id the right to commit, which the next claim takes away
   */
  record Claim(@Nullable Snapshot current, @Nullable String key, String id) {}

  private final Platform platform;
  private final String subject;
  private final String headKey;
  private final String snapshotKey;
  private final SyncOptions.@Nullable Store own;

  SyncStore(Platform platform, String name, SyncOptions.@Nullable Store own) {
    this.platform = platform;
    this.own = own;
    subject = "sync \"" + name + "\"";
    headKey = "sync-head:" + name;
    snapshotKey = "sync:" + name;
  }

  Promise<Head> head() {
    return worded(records().get(headKey).map(this::toHead));
  }

  Promise<@Nullable Snapshot> snapshot() {
    return worded(records().get(snapshotKey).map(this::toSnapshot));
  }

  /** Stores the idempotency key, unless the snapshot is there and {@code isFresh}. */
  Promise<Claim> claim(Lock lock, Predicate<Snapshot> isFresh) {
    String id = platform.randomId();
    return update(
        lock,
        List.of(headKey, snapshotKey),
        transaction -> {
          Snapshot current = toSnapshot(transaction.get(snapshotKey));
          if (current != null && isFresh.test(current)) {
            return new Claim(current, null, id);
          }
          Value head = transaction.get(headKey);
          String key = toHead(head).attempted() ? head.get("key").asString() : platform.randomId();
          transaction.put(headKey, stamp(current).put("key", key).put("claim", id));
          return new Claim(current, key, id);
        });
  }

  /** Rejects with {@code LOCK_LOST} unless the lock, the version and the claim all still stand. */
  Promise<Snapshot> commit(Lock lock, Claim claim, Value fetched) {
    long version = claim.current() == null ? 0 : claim.current().version();
    return update(
        lock,
        List.of(headKey),
        transaction -> {
          Value stored = transaction.get(headKey);
          if (stored.isNull()) {
            throw new BatonException(
                BatonException.Code.STORAGE_CLEARED,
                "Site data was cleared during " + subject + ", so its result was dropped.");
          }
          Head head = toHead(stored);
          if (head.version() != version
              || !head.attempted()
              || !stored.get("claim").asString().equals(claim.id())) {
            throw new BatonException(
                BatonException.Code.LOCK_LOST,
                "Another tab took over " + subject + ", so this result was dropped.");
          }
          Value kept = own == null ? fetched : own.commit().apply(transaction, fetched);
          Snapshot next =
              new Snapshot(
                  version + 1, platform.values().snapshot(kept), platform.clock().wallTime());
          transaction.put(snapshotKey, stamp(next).put("value", next.value()));
          transaction.put(headKey, stamp(next));
          return next;
        });
  }

  /**
   * A transaction cannot span databases, so in an application's own the lease is checked just
   * before. A holder that is replaced in between is stopped by its successor's claim.
   */
  private <T> Promise<T> update(
      Lock lock, List<String> keys, Function<Records.Transaction, T> change) {
    return worded(
        own == null
            ? lock.update(keys, change)
            : lock.update(List.of(), transaction -> true)
                .then(held -> records().update(keys, change)));
  }

  private Records records() {
    return own == null ? platform.records() : own.records();
  }

  private <T extends @Nullable Object> Promise<T> worded(Promise<T> work) {
    return Failures.ofStorage(subject, work);
  }

  private Values.ObjectValue stamp(@Nullable Snapshot snapshot) {
    return platform
        .values()
        .object()
        .put("format", FORMAT)
        .put("version", snapshot == null ? 0 : (double) snapshot.version())
        .put("syncedAt", snapshot == null ? 0 : snapshot.syncedAt());
  }

  private Head toHead(Value stored) {
    if (stored.isNull()) {
      return new Head(0, 0, false);
    }
    if (stored.get("format").asInt() != FORMAT) {
      throw new BatonException(
          BatonException.Code.OUTDATED,
          "A newer release of Tab Baton stored " + subject + ". Reload this tab.");
    }
    return new Head(
        (long) stored.get("version").asNumber(),
        stored.get("syncedAt").asNumber(),
        !stored.get("key").isNull());
  }

  private @Nullable Snapshot toSnapshot(Value stored) {
    Head head = toHead(stored);
    return stored.isNull()
        ? null
        : new Snapshot(head.version(), stored.get("value"), head.syncedAt());
  }
}
