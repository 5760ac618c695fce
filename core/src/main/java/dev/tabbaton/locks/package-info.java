/** Locks with deadlines that survive the page lifecycle, on Web Locks or on leases. */
@NullMarked
package dev.tabbaton.locks;

import org.jspecify.annotations.NullMarked;
