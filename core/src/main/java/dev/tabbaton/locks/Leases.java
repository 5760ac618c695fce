package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The locks port where there are no Web Locks. Each lock's queue is a record, which decides
 * everything; broadcasts only make tabs look at it sooner.
 *
 * <p>Every claim renews its entry. One that has not done so for {@link #TERM} is called on the
 * lock's channel, which a hidden tab hears even while its timers are throttled, and is dropped if
 * it has not renewed {@link #GRACE} later. So setting the clock drops nobody who is alive.
 */
final class Leases implements LockSource {
  static final double RENEW = 1_500;
  static final double TERM = 4_000;
  static final double GRACE = 1_000;

  /**
   * A hidden tab may renew only once a minute. Past this, an entry is listed only if it answers.
   */
  private static final double LISTED = 90_000;

  /** How long a listing waits for that answer. A timeout waits 250 ms for the listing. */
  private static final double ROLL_CALL = 150;

  private final Platform platform;
  private final Map<String, LeaseQueue> queues = new HashMap<>();

  Leases(Platform platform) {
    this.platform = platform;
  }

  @Override
  public Request request(String name, Mode mode, Policy policy, @Nullable String label) {
    LeaseQueue queue =
        queues.computeIfAbsent(
            name, key -> new LeaseQueue(platform, name, () -> queues.remove(name)));
    Lease lease = new Lease(queue, platform.randomId(), mode, policy, label);
    queue.add(lease);
    return lease;
  }

  @Override
  public Subscription publish(String name, Mode mode, boolean held, String label) {
    return Subscription.NONE;
  }

  @Override
  public Promise<String> thisClient() {
    return Promise.resolved(platform.contextId());
  }

  @Override
  public Promise<List<Claim>> query() {
    return labelledClaims()
        .map(
            labelled -> {
              List<Claim> claims = new ArrayList<>();
              for (Labelled each : labelled) {
                claims.add(each.claim());
              }
              return claims;
            });
  }

  /** An entry that looks long dead may only have had the clock set, so it is called first. */
  @Override
  public Promise<List<Labelled>> labelledClaims() {
    return records()
        .then(
            records -> {
              Map<String, Double> called = callTheSilent(records);
              if (called.isEmpty()) {
                return Promise.resolved(claims(records, called));
              }
              Promise<Void> waited = new Promise<>();
              platform.clock().after(ROLL_CALL, () -> waited.resolve(null));
              return waited.then(over -> records()).map(again -> claims(again, called));
            });
  }

  private Promise<List<Value>> records() {
    return platform.records().list(LeaseRecord.PREFIX);
  }

  /** Gives the last sign of life of each entry that it called, by the entry's id. */
  private Map<String, Double> callTheSilent(List<Value> records) {
    Map<String, Double> called = new HashMap<>();
    double now = platform.clock().wallTime();
    for (Value stored : records) {
      int before = called.size();
      for (LeaseRecord.Entry entry : LeaseRecord.read(stored)) {
        if (Math.abs(now - entry.seen) >= LISTED) {
          called.put(entry.id, entry.seen);
        }
      }
      if (called.size() > before) {
        LeaseQueue.call(platform, LeaseRecord.name(stored));
      }
    }
    return called;
  }

  private static List<Labelled> claims(List<Value> records, Map<String, Double> called) {
    List<Labelled> claims = new ArrayList<>();
    for (Value stored : records) {
      for (LeaseRecord.Entry entry : LeaseRecord.read(stored)) {
        Double silentSince = called.get(entry.id);
        if (silentSince == null || silentSince != entry.seen) {
          Claim claim =
              new Claim(LeaseRecord.name(stored), entry.mode, entry.client, entry.token != 0);
          claims.add(new Labelled(claim, entry.label));
        }
      }
    }
    return claims;
  }
}
