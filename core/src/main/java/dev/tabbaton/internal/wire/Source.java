package dev.tabbaton.internal.wire;

import dev.tabbaton.platform.Platform;

/** Where a client is: the {@link Platform#contextId} and {@link Platform#path} of its tab. */
public record Source(String context, String path) {
  public static Source of(Platform platform) {
    return new Source(platform.contextId(), platform.path());
  }
}
