package dev.tabbaton.sync;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to refresh a cache. Start from {@link #of}.
 *
 * @param maxAge a snapshot younger than this many milliseconds needs no fetch
 * @param retries how many more times a run fetches after a failure
 * @param store null for the library's own database
 */
public record SyncOptions(
    double maxAge, Function<Attempt, Promise<Value>> fetch, int retries, @Nullable Store store) {
  /**
   * One call of {@code fetch}.
   *
   * @param idempotencyKey the same across retries and tabs until an attempt commits
   * @param signal aborts if the run is cancelled or its lock is lost
   */
  public record Attempt(@Nullable Snapshot current, String idempotencyKey, Signal signal) {}

  /**
   * An application's own database.
   *
   * @param commit stores what was fetched in the version's transaction, and returns what to keep as
   *     the snapshot's value
   */
  public record Store(Records records, BiFunction<Records.Transaction, Value, Value> commit) {}

  public static SyncOptions of(Duration maxAge, Function<Attempt, Promise<Value>> fetch) {
    return of(Wait.millis(maxAge), fetch);
  }

  public static SyncOptions of(double maxAge, Function<Attempt, Promise<Value>> fetch) {
    return new SyncOptions(maxAge, fetch, 3, null);
  }

  public SyncOptions retrying(int times) {
    return new SyncOptions(maxAge, fetch, times, store);
  }

  public SyncOptions storedIn(Store own) {
    return new SyncOptions(maxAge, fetch, retries, own);
  }
}
