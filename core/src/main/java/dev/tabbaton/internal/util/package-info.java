/** Small tools that every part of the core may use. */
@NullMarked
package dev.tabbaton.internal.util;

import org.jspecify.annotations.NullMarked;
