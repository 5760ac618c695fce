package dev.tabbaton.outbox;

import org.jspecify.annotations.Nullable;

/**
 * One edit.
 *
 * @param key random, and the same on every try, in every tab and after every restart
 * @param attempts how many tries have failed
 * @param error of the last of those
 */
public record QueuedEdit(String key, String mutation, int attempts, @Nullable Throwable error) {}
