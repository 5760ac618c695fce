package dev.tabbaton.platform;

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

  /** Unguessable and unique, made of lower-case letters and digits. */
  String randomId();

  /** Uniform in [0, 1). */
  double random();

  /** Shows an error that has no caller to go to, as an uncaught one would be shown. */
  void report(Throwable error);

  /** Shows the developer something that is probably a mistake, as {@code console.warn} does. */
  void warn(String text);
}
