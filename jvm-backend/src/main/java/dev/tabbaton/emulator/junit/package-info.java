/** Runs a JUnit test on an emulated origin, once for each of many seeds. */
@NullMarked
package dev.tabbaton.emulator.junit;

import org.jspecify.annotations.NullMarked;
