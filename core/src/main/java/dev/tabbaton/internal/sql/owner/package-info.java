/** The owner's side of a database: group commit, receipts, leases, live queries and backups. */
@NullMarked
package dev.tabbaton.internal.sql.owner;

import org.jspecify.annotations.NullMarked;
