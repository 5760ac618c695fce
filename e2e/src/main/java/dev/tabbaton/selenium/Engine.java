package dev.tabbaton.selenium;

import java.util.Set;

/** What differs between browsers, for the browser as a whole. */
interface Engine extends AutoCloseable {
  /** A blank, visible tab. */
  Page newPage();

  void restart();

  void setQuota(Set<String> origins, long bytes);

  void liftQuota(Set<String> origins);

  void clearStorage(Set<String> origins);

  @Override
  void close();
}
