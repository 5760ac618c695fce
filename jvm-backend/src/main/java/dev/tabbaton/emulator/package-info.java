/** An emulated origin for Java code on the ports: one thread, virtual time, seeded choices. */
@NullMarked
package dev.tabbaton.emulator;

import org.jspecify.annotations.NullMarked;
