/** What the Java ports and the JavaScript globals share beyond the model. It is not for users. */
@NullMarked
package dev.tabbaton.emulator.internal;

import org.jspecify.annotations.NullMarked;
