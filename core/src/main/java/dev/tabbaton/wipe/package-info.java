/** Removes all that the library has stored in an origin, as for a logout. */
@NullMarked
package dev.tabbaton.wipe;

import org.jspecify.annotations.NullMarked;
