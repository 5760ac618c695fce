package dev.tabbaton.internal.util;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;

/** A private window has the functions of OPFS, and refuses when they are called. */
public final class Opfs {
  private Opfs() {}

  /** Whether the browser gives this context its file system. */
  public static Promise<Boolean> isReachable(Platform platform) {
    FileSystem files = platform.files();
    return files == null
        ? Promise.resolved(false)
        : files.list("").map(root -> true).recover(refused -> Promise.resolved(false));
  }
}
