package dev.tabbaton.internal.util;

import dev.tabbaton.platform.Platform;

/** Names for locks that are taken only for a moment, and that nobody else asks for. */
public final class ProbeLocks {
  private static final String PREFIX = "tab-baton:probe:";

  private ProbeLocks() {}

  public static String newName(Platform platform) {
    return PREFIX + platform.randomId();
  }

  public static boolean isProbe(String name) {
    return name.startsWith(PREFIX);
  }
}
