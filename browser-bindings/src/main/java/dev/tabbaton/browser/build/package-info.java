/** Runs TeaVM for the npm package. This runs on the JVM, and is left out of the jar. */
@NullMarked
package dev.tabbaton.browser.build;

import org.jspecify.annotations.NullMarked;
