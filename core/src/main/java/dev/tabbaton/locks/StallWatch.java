package dev.tabbaton.locks;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.LockManager.Claim;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets waiters past a cached page that kept its lock, as one does that calls {@code
 * navigator.locks} itself. In Chromium a query evicts that page, but can leave the queue stalled,
 * with waiters and no holder, until its first waiter asks again. Asking again costs a waiter its
 * place, so it is done only on seeing a stall.
 */
final class StallWatch {
  private static final String CHANNEL = Locks.RESERVED + "stalled1";
  private static final double SOON = 300;
  private static final double SELDOM = 5_000;
  private static final int FIRST_CHECKS = 3;

  private final Tickets tickets;
  private @Nullable Port channel;
  private Subscription timer = Subscription.NONE;
  private double due = Double.POSITIVE_INFINITY;
  private int firstChecksLeft;

  StallWatch(Tickets tickets) {
    this.tickets = tickets;
  }

  /** Checks soon, since a new request is one of the things that stall a queue. */
  void watch() {
    if (tickets.platform.locks() == null || tickets.waiting().isEmpty()) {
      return;
    }
    if (channel == null) {
      Port opened = tickets.platform.channels().broadcast(CHANNEL);
      channel = opened;
      opened.listen(
          (name, port) -> {
            if (name.kind() == Value.Kind.STRING) {
              askAgain(name.asString());
            }
          });
    }
    firstChecksLeft = FIRST_CHECKS;
    checkWithin(SOON);
  }

  void stop() {
    timer.cancel();
    due = Double.POSITIVE_INFINITY;
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  private void checkWithin(double delay) {
    double at = tickets.clock.now() + delay;
    if (at < due) {
      due = at;
      timer.cancel();
      timer = tickets.clock.after(delay, this::check);
    }
  }

  private void check() {
    due = Double.POSITIVE_INFINITY;
    firstChecksLeft--;
    List<Ticket<?>> waiting = tickets.waiting();
    for (Ticket<?> ticket : waiting) {
      if (firstChecksLeft > 0 || ticket.options.limit().timeout() < Double.POSITIVE_INFINITY) {
        checkWithin(SOON);
      } else if (!ticket.options.yields()) {
        checkWithin(SELDOM);
      }
      // What is left, such as an election's follower, is idle: it only listens on the channel.
    }
    if (!waiting.isEmpty()) {
      // A failed query is no news, and each waiter still has its deadline.
      tickets.source.query().listen(this::unstall, error -> {});
    }
  }

  private void unstall(List<Claim> claims) {
    Set<String> stalled = new HashSet<>();
    for (Claim claim : claims) {
      stalled.add(claim.name());
    }
    for (Claim claim : claims) {
      if (claim.held()) {
        stalled.remove(claim.name());
      }
    }
    for (String name : stalled) {
      if (channel != null) {
        channel.post(tickets.platform.values().string(name));
        askAgain(name);
      }
    }
  }

  private void askAgain(String name) {
    List<Ticket<?>> waiting = tickets.waiting();
    waiting.removeIf(ticket -> !ticket.name.equals(name));
    for (Ticket<?> ticket : waiting) {
      ticket.withdraw();
    }
    for (Ticket<?> ticket : waiting) {
      ticket.enqueue();
    }
  }
}
