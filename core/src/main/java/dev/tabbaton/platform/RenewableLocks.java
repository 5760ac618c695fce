package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;

/**
 * Web Locks in a browser that keeps them with the site's data, as Chromium does. When that is
 * cleared, a context that has used locks stays with the old ones, and any other gets new ones.
 */
public interface RenewableLocks extends LockManager {
  /**
   * Hears that these locks may be outdated. The new ones come a moment later, or never if only
   * IndexedDB was cleared. The watch ends with {@code onDeleted} if a script deletes what it
   * watches by.
   */
  Subscription watch(Runnable onCleared, Runnable onDeleted);

  /** Whether a watch of any copy of the library in this context has ever heard that. */
  boolean wasCleared();

  /** In a page, the locks that a context which started now would get. It takes milliseconds. */
  Promise<RenewableLocks> another();

  /** Frees what {@link #another} made for these. */
  void discard();
}
