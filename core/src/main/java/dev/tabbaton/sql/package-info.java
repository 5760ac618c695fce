/** One SQLite database, shared by every tab. */
@NullMarked
package dev.tabbaton.sql;

import org.jspecify.annotations.NullMarked;
