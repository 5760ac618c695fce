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
   * What a context knows of one entry. Its times are on the context's own clock, which nobody can
   * set.
   *
   * @param seen the entry's last sign of life, which only matters by changing
   * @param aliveAt when it gave that sign
   * @param calledAt when it was found overdue and called, or infinity
   */
  record Sighting(double seen, double aliveAt, double calledAt) {}

  /** What one round leaves to the next: when it was, and each entry by its id. */
  record Memory(double at, Map<String, Sighting> sightings) {
    static final Memory NONE = new Memory(Double.NEGATIVE_INFINITY, new HashMap<>());
  }

  /** The token that each lease was granted, or zero if it will not wait for one. */
  final Map<Lease, Double> answers = new LinkedHashMap<>();

  final List<Lease> lost = new ArrayList<>();
  final Memory memory;

  /** Whether an entry has been called, and may yet answer. */
  boolean suspects;

  /** Whether other tabs have a reason to look at the record. */
  boolean news;

  /** Whether it has found an entry overdue, whose context must now be called. */
  boolean calls;

  private final Platform platform;
  private final Records.Transaction transaction;
  private final String name;
  private final List<Entry> entries;
  private final Memory earlier;
  private final double wallTime;
  private double lastToken;
  private boolean changed;

  LeaseRound(Platform platform, Records.Transaction transaction, String name, Memory earlier) {
    this.platform = platform;
    this.transaction = transaction;
    this.name = name;
    entries = LeaseRecord.read(transaction.get(LeaseRecord.key(name)));
    this.earlier = earlier;
    memory = new Memory(platform.clock().now(), new HashMap<>());
    wallTime = platform.clock().wallTime();
    Value token = transaction.get(LeaseRecord.TOKEN_KEY);
    lastToken = token.isNull() ? 0 : token.asNumber();
  }

  /** A context that was {@code called} renews its leases, whatever the wall clock says of them. */
  LeaseRound play(Map<String, Lease> mine, Set<String> gone, boolean called) {
    int before = entries.size();
    entries.removeIf(
        entry -> gone.contains(entry.id) || (!mine.containsKey(entry.id) && isDead(entry)));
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
      } else if (entry != null && (called || Math.abs(wallTime - entry.seen) >= Leases.RENEW / 2)) {
        renew(entry);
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

  /** The wall clock dates a sign of life when it is first seen, but never before the last round. */
  private Sighting sight(Entry entry) {
    Sighting known = earlier.sightings().get(entry.id);
    if (known == null || known.seen() != entry.seen) {
      double aliveAt = Math.max(earlier.at(), memory.at() - Math.abs(wallTime - entry.seen));
      known = new Sighting(entry.seen, aliveAt, Double.POSITIVE_INFINITY);
    }
    memory.sightings().put(entry.id, known);
    return known;
  }

  private void renew(Entry entry) {
    // The sign must change even if the clock was set back to the last one.
    entry.seen = wallTime == entry.seen ? wallTime + 1 : wallTime;
    changed = true;
  }

  private boolean isDead(Entry entry) {
    Sighting known = sight(entry);
    if (memory.at() - known.aliveAt() <= Leases.TERM) {
      return false;
    } else if (memory.at() - known.calledAt() >= Leases.GRACE) {
      return true;
    } else if (known.calledAt() == Double.POSITIVE_INFINITY) {
      memory.sightings().put(entry.id, new Sighting(entry.seen, known.aliveAt(), memory.at()));
      calls = true;
    }
    suspects = true;
    return false;
  }

  private void join(Lease lease, Map<String, Lease> mine) {
    Entry entry = new Entry(lease.id, platform.contextId(), lease.mode, lease.label);
    entry.seen = wallTime;
    if (lease.policy == Policy.STEAL) {
      grant(mine);
      news |= entries.removeIf(other -> other.token != 0);
      entries.add(0, entry);
    } else if (lease.policy == Policy.WAIT || isFreeFor(lease.mode)) {
      entries.add(entry);
    } else {
      // While an entry may be a dead tab's, the answer waits for the round that settles that.
      if (!suspects) {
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
