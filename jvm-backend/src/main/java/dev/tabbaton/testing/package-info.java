/** One interface to tabs, so that a scenario runs on the emulator and in real browsers. */
@NullMarked
package dev.tabbaton.testing;

import org.jspecify.annotations.NullMarked;
