/** What the TypeScript facade calls. Each class named {@code *Entry} becomes one ES module. */
@NullMarked
package dev.tabbaton.browser.entry;

import org.jspecify.annotations.NullMarked;
