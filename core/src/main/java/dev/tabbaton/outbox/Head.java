package dev.tabbaton.outbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An outbox's own row at one moment, with some of its entries.
 *
 * @param era changes with each import
 * @param stamp changes whenever an entry leaves the queue or is discarded, and with each page
 * @param asked counts the calls of {@code sync}
 * @param done the last of those that a whole run has followed
 * @param tried the last that a run has followed, well or not
 * @param wanted whether a run is still to end with a pull
 * @param failures how many tries in a row have failed
 * @param failedAt on the wall clock. The two delays after it count from then.
 */
record Head(
    String era,
    @Nullable String cursor,
    String stamp,
    int asked,
    int done,
    int tried,
    boolean wanted,
    int failures,
    double failedAt,
    double backOff,
    double retryAfter,
    @Nullable String error,
    int pending,
    List<QueuedEdit> entries) {

  boolean hasWork() {
    return pending > 0 || wanted;
  }

  /** Whether some tab has got further, or has at least tried, between the two. */
  boolean differsFrom(Head other) {
    return !stamp.equals(other.stamp) || failedAt != other.failedAt || failures != other.failures;
  }
}
