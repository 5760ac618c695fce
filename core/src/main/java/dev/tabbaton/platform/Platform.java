package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import org.jspecify.annotations.Nullable;

/** One JavaScript context, a page or a dedicated worker, as the core sees it. */
public interface Platform {
  Clock clock();

  Values values();

  /** Web Locks, or null where the context has none. */
  @Nullable LockManager locks();

  /**
   * The same, but still shared with the other tabs after site data is cleared. Any request may then
   * be {@linkplain LockManager.Request#isCleared lost}, even one that is waiting.
   */
  default @Nullable LockManager lastingLocks() {
    return locks();
  }

  /** The origin private file system, or null where the context has none. */
  @Nullable FileSystem files();

  Channels channels();

  Records records();

  RecordStores stores();

  /**
   * Removes all the records, and whatever else the library has in IndexedDB.
   *
   * @param thoroughly also deletes the emptied databases. If a stopped tab has one open, nobody can
   *     open it again until that tab wakes.
   */
  Promise<Void> eraseRecords(boolean thoroughly);

  /** In a worker, it never has an event. */
  Lifecycle lifecycle();

  boolean isPage();

  /** In a dedicated worker, the port to its page. Closing it ends the worker. */
  Port parent();

  /**
   * Names this context. It is random, never inherited by a duplicated tab, and the same for every
   * copy of the library in the context.
   */
  String contextId();

  /** The path of this page's address, or of this worker's script. It is only for messages. */
  default String path() {
    return "";
  }

  /** Unguessable and unique, made of lower-case letters and digits. */
  String randomId();

  /** Uniform in [0, 1). */
  double random();

  /** Shows an error that has no caller to go to, as an uncaught one would be shown. */
  void report(Throwable error);

  /** Shows the developer something that is probably a mistake, as {@code console.warn} does. */
  void warn(String text);
}
