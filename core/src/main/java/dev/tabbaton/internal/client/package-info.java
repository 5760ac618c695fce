/** A connection to whichever worker owns a resource, kept up across failovers. */
@NullMarked
package dev.tabbaton.internal.client;

import org.jspecify.annotations.NullMarked;
