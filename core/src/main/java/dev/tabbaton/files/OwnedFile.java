package dev.tabbaton.files;

import dev.tabbaton.platform.SyncFile;

/**
 * An open file whose writes store every byte or throw, and whose errors are all {@code
 * BatonException}s.
 */
public interface OwnedFile extends SyncFile {}
