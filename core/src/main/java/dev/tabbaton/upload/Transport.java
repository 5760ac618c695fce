package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Blob;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * A resumable upload protocol. Each call must stop when its target's signal aborts. One that
 * rejects is tried again, unless it rejects with a {@link Refusal} whose status says otherwise.
 */
public interface Transport {
  /**
   * The upload that a call is about.
   *
   * @param id the same in every tab and on every attempt, so the server can deduplicate by it
   * @param chunkSize as it was when the upload was added, or less if {@link #takesAnyChunkSize}
   */
  record Target(
      String id,
      String name,
      String type,
      long size,
      Map<String, String> metadata,
      long chunkSize,
      Signal signal) {}

  /** An HTTP status that is not a success. */
  final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A wrong clock or header must not stop an upload for days. */
    private static final double LONGEST_WAIT = 3_600_000;

    final int status;
    final double retryAfter;

    /** {@code shown} is what the upload shows as its error. */
    public Refusal(int status, Throwable shown) {
      this(status, shown, 0);
    }

    /** {@code retryAfter} is how many milliseconds the server asked to be left alone. */
    public Refusal(int status, Throwable shown, double retryAfter) {
      super(shown.getMessage(), shown);
      this.status = status;
      this.retryAfter = retryAfter > 0 ? Math.min(retryAfter, LONGEST_WAIT) : 0;
    }

    public int status() {
      return status;
    }

    /** In milliseconds, or 0. */
    public double retryAfter() {
      return retryAfter;
    }

    boolean isGone() {
      return status == 404 || status == 410;
    }

    /** Whether trying again may help. So with a 401, as each request asks for its headers anew. */
    public boolean mayPass() {
      return status < 400
          || (status >= 500 && status != 501 && status != 505)
          || List.of(401, 408, 409, 423, 425, 429).contains(status);
    }

    /** Whether other uploads may get through while this one meets it. */
    boolean maySpareOthers() {
      return retryAfter == 0 && (status == 409 || status == 423 || status == 500);
    }
  }

  /**
   * Whether the size of an upload's chunks may change on the way. If so, they shrink when they do
   * not get through. A protocol that numbers its parts by their offset cannot allow that.
   */
  default boolean takesAnyChunkSize() {
    return false;
  }

  /** Gives the new upload's address. */
  Promise<String> create(Target target);

  /** How many bytes the server has. */
  Promise<Long> offset(Target target, String url);

  /**
   * Sends at least one chunk of {@code file} from {@code offset}, and gives the new offset. If that
   * has not moved, the call counts as a failure that may pass.
   *
   * @param progress takes the position reached in the file
   */
  Promise<Long> send(Target target, String url, Blob file, long offset, LongConsumer progress);

  /**
   * Asks whether a server that has every byte has also accepted them. It is for a server that
   * judges the file in its answer to the last {@link #send}, and is called only if this tab did not
   * hear that call succeed. It is not called for an empty file.
   *
   * @return true if the server accepts the upload, or false if it cannot be asked, which starts the
   *     upload over. If the server refuses, it rejects with a {@link Refusal}.
   */
  default Promise<Boolean> confirm(Target target, String url) {
    return Promise.resolved(true);
  }

  /** Called when the server has every byte, and again if its tab dies before recording that. */
  default Promise<Void> finish(Target target, String url) {
    return Promise.done();
  }

  Promise<Void> abandon(Target target, String url);
}
