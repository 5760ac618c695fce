/** A cache in IndexedDB that one tab at a time refreshes from a server. */
@NullMarked
package dev.tabbaton.sync;

import org.jspecify.annotations.NullMarked;
