/** What can be told from SQL's text alone: its statements, their kinds and their parameters. */
@NullMarked
package dev.tabbaton.internal.sql.text;

import org.jspecify.annotations.NullMarked;
