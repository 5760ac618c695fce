package dev.tabbaton.calls;

import dev.tabbaton.election.Topic;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import org.jspecify.annotations.Nullable;

/**
 * What a client connects to, and how it would own it.
 *
 * @param version the app's version, of which the highest wins, or {@link #ANY_VERSION}
 * @param workers null for a caller that never becomes the owner
 * @param configuration what this tab's worker is told as it starts
 * @param timeout the deadline of {@link Connection#ready}, in milliseconds
 */
public record ClientSetup(
    Topic topic,
    int version,
    Worker.@Nullable Factory workers,
    Value configuration,
    double timeout) {
  public static final int ANY_VERSION = Lobby.ANY_VERSION;
}
