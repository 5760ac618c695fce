package dev.tabbaton.sync;

import dev.tabbaton.platform.Value;

/**
 * What one fetch gave.
 *
 * @param version counts commits, from 1
 * @param syncedAt the wall time of the commit
 */
public record Snapshot(long version, Value value, double syncedAt) {}
