package dev.tabbaton.internal.util;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.PlatformException;
import org.jspecify.annotations.Nullable;

/**
 * Words the errors of IndexedDB and Web Locks, so that no caller gets a bare {@code DOMException}.
 */
public final class Failures {
  private Failures() {}

  /**
   * Turns a failure of the browser's into the library's own error, and passes any other on.
   *
   * @param subject such as {@code sync "feed"}
   */
  public static Throwable worded(String subject, Throwable error) {
    if (!(error instanceof PlatformException cause)) {
      return error;
    }
    BatonException.Code code = BatonException.Code.STORAGE_UNAVAILABLE;
    String advice = "";
    if (cause.name().equals(PlatformException.QUOTA_EXCEEDED)) {
      code = BatonException.Code.QUOTA;
      advice = " Free some storage and try again.";
    } else if (cause.name().equals(PlatformException.DATA_CLONE)) {
      code = BatonException.Code.MISUSE;
      advice = " Use only values that structuredClone accepts.";
    }
    String reason = PlatformException.describe(cause);
    return new BatonException(
        code, "The browser's storage refused " + subject + " (" + reason + ")." + advice);
  }

  /** Settles as {@code work} does, with its failure {@link #worded}. */
  public static <T extends @Nullable Object> Promise<T> ofStorage(String subject, Promise<T> work) {
    return work.recover(error -> Promise.rejected(worded(subject, error)));
  }
}
