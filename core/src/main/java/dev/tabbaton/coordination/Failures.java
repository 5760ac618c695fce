package dev.tabbaton.coordination;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.PlatformException;
import org.jspecify.annotations.Nullable;

/** Words the coordinators' errors. */
public final class Failures {
  private Failures() {}

  /**
   * Turns a failure of IndexedDB into the library's own error, and passes any other on.
   *
   * @param subject such as {@code sync "feed"}
   */
  public static <T extends @Nullable Object> Promise<T> ofStorage(String subject, Throwable error) {
    if (!(error instanceof PlatformException cause)) {
      return Promise.rejected(error);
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
    String reason = cause.name() + ": " + cause.getMessage();
    return Promise.rejected(
        new BatonException(code, "IndexedDB refused " + subject + " (" + reason + ")." + advice));
  }
}
