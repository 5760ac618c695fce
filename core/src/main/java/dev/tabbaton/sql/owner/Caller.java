package dev.tabbaton.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.calls.Session;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the database keeps for one session. */
final class Caller {
  /** What SQL's {@code last_insert_rowid()}, {@code changes()} and {@code total_changes()} give. */
  record Counters(long lastRowid, int changes, int total) {
    static final Counters ZERO = new Counters(0, 0, 0);
  }

  final Session session;

  /** How many migrations its tab has, or {@link Op#NONE}. */
  final int migrations;

  /** Outcomes that were sent, are not confirmed, and have no receipt. */
  final ArrayDeque<Outcome> unstored = new ArrayDeque<>();

  /** Outcomes from the receipts of earlier sessions. */
  final Map<Long, Outcome> recovered = new HashMap<>();

  Counters counters = Counters.ZERO;

  /** Why its last transaction was rolled back, for statements that were already on their way. */
  @Nullable BatonException rolledBack;

  Caller(Session session, int migrations) {
    this.session = session;
    this.migrations = migrations;
  }

  static Caller of(Session session) {
    return (Caller) session.attachment();
  }

  /** Keeps an outcome until the client confirms it, or a later write's receipt takes it along. */
  void remember(Outcome outcome) {
    unstored.add(outcome);
  }

  void forgetConfirmed() {
    double confirmed = session.confirmed();
    while (!unstored.isEmpty() && unstored.getFirst().sequence() <= confirmed) {
      unstored.removeFirst();
    }
    if (!recovered.isEmpty()) {
      recovered.values().removeIf(outcome -> outcome.sequence() <= confirmed);
    }
  }
}
