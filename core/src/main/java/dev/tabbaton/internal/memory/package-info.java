/** The ports in memory, for an app's own tests where there is no browser. */
@NullMarked
package dev.tabbaton.internal.memory;

import org.jspecify.annotations.NullMarked;
