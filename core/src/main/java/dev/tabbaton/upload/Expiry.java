package dev.tabbaton.upload;

import dev.tabbaton.platform.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Deletes the records of uploads that are over, after an hour in which tabs that were frozen can
 * learn of them. The hour goes by a clock that nobody can set. The wall clock only tells how much
 * of it had passed before this tab opened.
 */
final class Expiry {
  private static final double KEPT = 3_600_000;

  private final Clock clock;
  private final UploadStore store;

  /** When each of the last look's records is to go, on {@link Clock#now}. */
  private Map<String, Double> deadlines = new HashMap<>();

  private boolean hasLooked;

  Expiry(Clock clock, UploadStore store) {
    this.clock = clock;
    this.store = store;
  }

  /** Whether a finished upload has finished since the last look. None has before the first. */
  boolean isNews(Entry finished) {
    return hasLooked && !deadlines.containsKey(finished.id);
  }

  /** Takes all the records of one look. */
  void review(List<Entry> entries) {
    double now = clock.now();
    Map<String, Double> next = new HashMap<>();
    for (Entry entry : entries) {
      if (entry.status == Entry.Status.DONE || entry.status == Entry.Status.REMOVED) {
        double age = hasLooked ? 0 : Math.max(0, clock.wallTime() - entry.changedAt);
        double deadline = deadlines.getOrDefault(entry.id, now + KEPT - age);
        next.put(entry.id, deadline);
        if (now > deadline) {
          store.forget(entry);
        }
      }
    }
    deadlines = next;
    hasLooked = true;
  }
}
