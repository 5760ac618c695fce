/** Which page holds the baton, when it moves, and the worker that the page holds it with. */
@NullMarked
package dev.tabbaton.internal.ownership;

import org.jspecify.annotations.NullMarked;
