package dev.tabbaton.internal.wire;

/**
 * What all messages share. Each travels as a flat list: a type, and then that type's fields. {@link
 * LobbyMessage}, {@link SessionMessage} and {@link WorkerMessage} have them all.
 */
public final class Wire {
  /** Raise it with any change to a message, or to a handler's requests and replies. */
  public static final int VERSION = 2;

  /** The app's version of a caller that will work with any. */
  public static final int ANY_VERSION = -1;

  private Wire() {}
}
