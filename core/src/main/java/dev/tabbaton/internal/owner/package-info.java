/** The owner's worker: it holds a resource's files, and hands calls to a handler. */
@NullMarked
package dev.tabbaton.internal.owner;

import org.jspecify.annotations.NullMarked;
