/** Real SQLite, whose durable state lives in emulated files. */
@NullMarked
package dev.tabbaton.emulator.sqlite;

import org.jspecify.annotations.NullMarked;
