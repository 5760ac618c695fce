package dev.tabbaton.testing;

/** One browser profile, serving a folder as one origin. */
public interface Browser extends AutoCloseable {
  /**
   * Opens a new tab. {@code path} is an ES module, run as the page's script, and this returns once
   * it has been evaluated. In a real browser it can also be an HTML page.
   */
  Tab open(String path);

  /** Kills the browser with all its tabs, and starts it again on the same profile. */
  void restart();

  /** Limits what the origin may store. */
  void setQuota(long bytes);

  /** Clears the origin's storage under its open tabs. */
  void clearStorage();

  @Override
  void close();
}
