package dev.tabbaton.platform;

import java.util.function.Consumer;

/** A page's handle on a dedicated worker. A worker can also die or hang without any sign. */
public interface Worker {
  /** Starts a new worker each time. It may throw. */
  @FunctionalInterface
  interface Factory {
    Worker start();
  }

  /** What is posted here waits until the worker listens on {@link Platform#parent}. */
  Port port();

  /** Hears, in words, that the script did not load or that it threw. */
  void onError(Consumer<String> listener);

  /**
   * Nothing is received afterwards. A busy worker may run on, with its locks and files, for 2 s.
   */
  void terminate();
}
