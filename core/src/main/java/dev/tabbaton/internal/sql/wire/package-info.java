/** What a database's clients and its owner say to each other. */
@NullMarked
package dev.tabbaton.internal.sql.wire;

import org.jspecify.annotations.NullMarked;
