/** Local edits that reach a server once and in order, and the server's changes that come back. */
@NullMarked
package dev.tabbaton.outbox;

import org.jspecify.annotations.NullMarked;
