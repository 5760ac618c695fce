package dev.tabbaton.internal.ownership;

import dev.tabbaton.internal.wire.Topic;
import dev.tabbaton.internal.wire.Wire;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import org.jspecify.annotations.Nullable;

/**
 * What a client connects to, and how it would own it.
 *
 * @param version the app's version, of which the highest wins, or {@link Wire#ANY_VERSION}
 * @param workers null for a caller that never becomes the owner
 * @param configuration what this tab's worker is told as it starts
 * @param timeout the deadline of {@code ready}, in milliseconds
 */
public record Setup(
    Topic topic,
    int version,
    Worker.@Nullable Factory workers,
    Value configuration,
    double timeout) {}
