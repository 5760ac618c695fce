/** The files that a service owns. */
@NullMarked
package dev.tabbaton.files;

import org.jspecify.annotations.NullMarked;
