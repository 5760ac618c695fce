/** The owner's files: opened all or nothing, and written whole or not at all. */
@NullMarked
package dev.tabbaton.files;

import org.jspecify.annotations.NullMarked;
