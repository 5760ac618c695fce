/** The SQL engine port on the official SQLite wasm, with a VFS over the owner's files. */
@NullMarked
package dev.tabbaton.browser.sqlite;

import org.jspecify.annotations.NullMarked;
