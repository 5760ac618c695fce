/**
 * The browser itself, with no API on top. The Java ports and the JavaScript globals are both thin
 * layers over it.
 */
@NullMarked
package dev.tabbaton.emulator.model;

import org.jspecify.annotations.NullMarked;
