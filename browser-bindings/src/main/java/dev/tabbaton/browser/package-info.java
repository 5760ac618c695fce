/** The ports on a real browser, and the bridges between Java's types and JavaScript's. */
@NullMarked
package dev.tabbaton.browser;

import org.jspecify.annotations.NullMarked;
