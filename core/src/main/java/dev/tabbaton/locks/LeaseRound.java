package dev.tabbaton.locks;

import dev.tabbaton.locks.LeaseRecord.Entry;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One transaction on a lock's record, for all of a context's leases, and what came of it. */
final class LeaseRound {
  /**
   * An entry that was found overdue.
   *
   * @param seen its last sign of life then
   * @param since when it was called, on this context's clock
   */
  record Suspect(double seen, double since) {}

  /** The token that each lease was granted, or zero if it will not wait for one. */
  final Map<Lease, Double> answers = new LinkedHashMap<>();

  final List<Lease> lost = new ArrayList<>();
  final Map<String, Suspect> suspects = new HashMap<>();

  /** Whether other tabs have a reason to look at the record. */
  boolean news;

  private final Platform platform;
  private final Records.Transaction transaction;
  private final String name;
  private final List<Entry> entries;
  private final double now;
  private double lastToken;
  private boolean changed;

  LeaseRound(Platform platform, Records.Transaction transaction, String name) {
    this.platform = platform;
    this.transaction = transaction;
    this.name = name;
    entries = LeaseRecord.read(transaction.get(LeaseRecord.key(name)));
    now = platform.clock().wallTime();
    Value token = transaction.get(LeaseRecord.TOKEN_KEY);
    lastToken = token.isNull() ? 0 : token.asNumber();
  }

  LeaseRound play(Map<String, Lease> mine, Set<String> gone, Map<String, Suspect> called) {
    int before = entries.size();
    entries.removeIf(
        entry -> gone.contains(entry.id) || (!mine.containsKey(entry.id) && isDead(entry, called)));
    if (entries.size() < before) {
      changed = true;
      news = true;
    }
    grant(mine);
    Map<String, Entry> present = byId();
    for (Lease lease : mine.values()) {
      Entry entry = present.get(lease.id);
      if (entry == null && !lease.isHeld()) {
        join(lease, mine);
      } else if (entry != null && Math.abs(now - entry.seen) >= Leases.RENEW / 2) {
        entry.seen = now;
        changed = true;
      }
    }
    grant(mine);
    present = byId();
    for (Lease lease : mine.values()) {
      if (!present.containsKey(lease.id)
          && (lease.isHeld() || answers.getOrDefault(lease, 0.0) != 0)) {
        lost.add(lease);
      }
    }
    if (changed) {
      LeaseRecord.write(transaction, platform.values(), name, entries);
      transaction.put(LeaseRecord.TOKEN_KEY, platform.values().number(lastToken));
    }
    return this;
  }

  private boolean isDead(Entry entry, Map<String, Suspect> called) {
    if (Math.abs(now - entry.seen) <= Leases.TERM) {
      return false;
    }
    Suspect suspect = called.get(entry.id);
    if (suspect == null || suspect.seen() != entry.seen) {
      suspect = new Suspect(entry.seen, platform.clock().now());
      news = true;
    } else if (platform.clock().now() - suspect.since() >= Leases.GRACE) {
      return true;
    }
    suspects.put(entry.id, suspect);
    return false;
  }

  private void join(Lease lease, Map<String, Lease> mine) {
    Entry entry = new Entry(lease.id, platform.contextId(), lease.mode, lease.label);
    entry.seen = now;
    if (lease.policy == Policy.STEAL) {
      grant(mine);
      news |= entries.removeIf(other -> other.token != 0);
      entries.add(0, entry);
    } else if (lease.policy == Policy.WAIT || isFreeFor(lease.mode)) {
      entries.add(entry);
    } else {
      // While an entry may be a dead tab's, the answer waits for the round that settles that.
      if (suspects.isEmpty()) {
        answers.put(lease, 0.0);
      }
      return;
    }
    changed = true;
  }

  private boolean isFreeFor(Mode mode) {
    for (Entry entry : entries) {
      if (mode == Mode.EXCLUSIVE || entry.mode == Mode.EXCLUSIVE) {
        return false;
      }
    }
    return true;
  }

  /** Only its own tab grants an entry, so a tab that is not running never becomes a holder. */
  private void grant(Map<String, Lease> mine) {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (i > 0 && (entry.mode == Mode.EXCLUSIVE || entries.get(0).mode == Mode.EXCLUSIVE)) {
        return;
      }
      Lease lease = mine.get(entry.id);
      if (lease != null && entry.token == 0) {
        entry.token = ++lastToken;
        answers.put(lease, entry.token);
        changed = true;
      }
    }
  }

  private Map<String, Entry> byId() {
    Map<String, Entry> byId = new HashMap<>();
    for (Entry entry : entries) {
      byId.put(entry.id, entry);
    }
    return byId;
  }
}
