/** Promises, cancellation and errors: how every operation ends. */
@NullMarked
package dev.tabbaton.async;

import org.jspecify.annotations.NullMarked;
