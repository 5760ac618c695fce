/** The messages that tabs and workers exchange, and the names under which they meet. */
@NullMarked
package dev.tabbaton.internal.wire;

import org.jspecify.annotations.NullMarked;
