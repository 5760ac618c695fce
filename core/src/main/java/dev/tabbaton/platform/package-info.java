/** The ports: all that the core asks of a browser, real or emulated. */
@NullMarked
package dev.tabbaton.platform;

import org.jspecify.annotations.NullMarked;
