package dev.tabbaton.locks;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A context's leases on one lock. It plays one {@link LeaseRound} at a time, whenever there is news
 * or a renewal is due. A message is the id of a lease that was released, null for "look", or true
 * for "look and renew".
 */
final class LeaseQueue {
  private final Platform platform;
  private final String name;
  private final Runnable onEmpty;
  private final Map<String, Lease> mine = new LinkedHashMap<>();
  private final List<Lease> releasing = new ArrayList<>();

  /** Released leases, of any tab, that may still be in the record. */
  private final Set<String> gone = new HashSet<>();

  private LeaseRound.Memory memory = LeaseRound.Memory.NONE;
  private boolean suspects;

  /** Closed as soon as no lease is left, since a message would evict a cached page. */
  private @Nullable Port channel;

  private Subscription timer = Subscription.NONE;
  private double renewedAt;
  private boolean playing;
  private boolean again;
  private boolean called;

  LeaseQueue(Platform platform, String name, Runnable onEmpty) {
    this.platform = platform;
    this.name = name;
    this.onEmpty = onEmpty;
  }

  void add(Lease lease) {
    mine.put(lease.id, lease);
    if (channel == null) {
      Port opened = open(platform, name);
      channel = opened;
      opened.listen(
          (message, port) -> {
            if (message.kind() == Value.Kind.STRING) {
              gone.add(message.asString());
            }
            called |= message.kind() == Value.Kind.BOOLEAN;
            playSoon();
          });
    }
    playSoon();
  }

  /** A page that is leaving gets no further task, so it asks the other tabs to strike it off. */
  void release(Lease lease) {
    if (mine.remove(lease.id) == null) {
      lease.released.resolve(null);
      return;
    }
    tell(platform.values().string(lease.id));
    gone.add(lease.id);
    releasing.add(lease);
    closeIfUnused();
    playSoon();
  }

  /** Never at once: a transaction begun as the page freezes would block every other tab's. */
  private void playSoon() {
    again = true;
    if (!playing) {
      playing = true;
      timer.cancel();
      platform.clock().nextTask(this::play);
    }
  }

  private void play() {
    boolean answering = called;
    called = false;
    again = false;
    Set<String> struck = new HashSet<>(gone);
    List<Lease> released = new ArrayList<>(releasing);
    releasing.clear();
    platform
        .records()
        .update(
            List.of(LeaseRecord.key(name), LeaseRecord.TOKEN_KEY),
            transaction ->
                new LeaseRound(platform, transaction, name, memory).play(mine, gone, answering))
        .listen(
            round -> {
              gone.removeAll(struck);
              apply(round);
              next(released);
            },
            error -> {
              fail(error);
              next(released);
            });
  }

  private void apply(LeaseRound round) {
    renewedAt = platform.clock().now();
    memory = round.memory;
    suspects = round.suspects;
    if (round.calls) {
      tell(platform.values().bool(true));
    } else if (round.news) {
      tell(platform.values().nothing());
    }
    // Holders hear of their loss before whoever took their place starts.
    for (Lease lease : round.lost) {
      mine.remove(lease.id);
      lease.lose();
    }
    for (Map.Entry<Lease, Double> answer : round.answers.entrySet()) {
      long token = answer.getValue().longValue();
      if (token == 0) {
        mine.remove(answer.getKey().id);
      }
      answer.getKey().answer(token);
    }
  }

  private void fail(Throwable error) {
    boolean expired = platform.clock().now() - renewedAt > Leases.TERM;
    for (Lease lease : new ArrayList<>(mine.values())) {
      if (!lease.isHeld()) {
        lease.refuse(error);
        lease.release();
      } else if (expired) {
        lease.lose();
        lease.release();
      }
    }
  }

  private void next(List<Lease> released) {
    playing = false;
    closeIfUnused();
    if (again) {
      playSoon();
    } else if (mine.isEmpty()) {
      onEmpty.run();
    } else {
      double delay = suspects ? Leases.GRACE : Leases.RENEW;
      timer = platform.clock().after(delay, this::playSoon);
    }
    for (Lease lease : released) {
      lease.released.resolve(null);
    }
  }

  /** Has every context with a lease on {@code name} renew it. */
  static void call(Platform platform, String name) {
    Port port = open(platform, name);
    port.post(platform.values().bool(true));
    port.close();
  }

  private static Port open(Platform platform, String name) {
    return platform.channels().broadcast(Locks.RESERVED + "lease1:" + name);
  }

  private void tell(Value message) {
    Port port = channel == null ? open(platform, name) : channel;
    port.post(message);
    if (channel == null) {
      port.close();
    }
  }

  private void closeIfUnused() {
    if (mine.isEmpty() && channel != null) {
      channel.close();
      channel = null;
    }
  }
}
