/** Calls from any tab to the one worker that owns a resource, across failovers. */
@NullMarked
package dev.tabbaton.calls;

import org.jspecify.annotations.NullMarked;
