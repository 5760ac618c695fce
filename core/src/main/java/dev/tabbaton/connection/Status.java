package dev.tabbaton.connection;

/** Where a connection stands. */
public enum Status {
  CONNECTING,
  OWNER,
  FOLLOWER,
  OUTDATED,
  FAILED,
  CLOSED;

  public boolean isFinal() {
    return this == OUTDATED || this == FAILED || this == CLOSED;
  }
}
