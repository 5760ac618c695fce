/** What a tab's handles on a database and on a service have in common. */
@NullMarked
package dev.tabbaton.connection;

import org.jspecify.annotations.NullMarked;
