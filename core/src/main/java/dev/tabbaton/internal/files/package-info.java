/** The owner's files: opened all or nothing, with typed errors and no short writes. */
@NullMarked
package dev.tabbaton.internal.files;

import org.jspecify.annotations.NullMarked;
