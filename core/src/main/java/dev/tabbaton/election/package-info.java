/** Choosing one tab: a leader with terms, and an owner with its standby. */
@NullMarked
package dev.tabbaton.election;

import org.jspecify.annotations.NullMarked;
