package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.PlatformException;

/** Gives the browser's file errors our codes. */
public final class StorageErrors {
  private StorageErrors() {}

  /** The error of an attempt to {@code verb} the file or folder at {@code path}. */
  public static BatonException of(Throwable error, String verb, String path) {
    if (error instanceof BatonException typed) {
      return typed;
    } else if (isQuota(error)) {
      return quota(path);
    } else if (PlatformException.is(error, PlatformException.NOT_FOUND)) {
      // What is missing gets created, so it was taken away in mid-operation.
      return cleared("\"" + path + "\"");
    }
    return unavailable(error, verb, path);
  }

  static boolean isQuota(Throwable error) {
    return PlatformException.is(error, PlatformException.QUOTA_EXCEEDED)
        || PlatformException.is(error, "NS_ERROR_FILE_NO_DEVICE_SPACE");
  }

  static BatonException unavailable(Throwable error, String verb, String path) {
    return new BatonException(
        Code.STORAGE_UNAVAILABLE,
        "Could not " + verb + " \"" + path + "\" (" + PlatformException.describe(error) + ").");
  }

  static BatonException quota(String path) {
    return new BatonException(
        Code.QUOTA,
        "There is no room to write \"" + path + "\": the site's storage quota is used up.");
  }

  public static BatonException cleared(String what) {
    return new BatonException(
        Code.STORAGE_CLEARED,
        "The files of "
            + what
            + " were cleared or deleted while it was open. Open it again to start afresh.");
  }

  public static BatonException unsupported(String what) {
    return new BatonException(
        Code.STORAGE_UNAVAILABLE,
        "Cannot open " + what + ": this context has no Web Locks. Use https or localhost.");
  }
}
