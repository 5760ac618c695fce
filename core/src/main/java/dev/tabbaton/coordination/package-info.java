/** What the sync and upload coordinators share. */
@NullMarked
package dev.tabbaton.coordination;

import org.jspecify.annotations.NullMarked;
