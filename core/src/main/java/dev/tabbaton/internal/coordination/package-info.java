/** What the sync and upload coordinators share. */
@NullMarked
package dev.tabbaton.internal.coordination;

import org.jspecify.annotations.NullMarked;
