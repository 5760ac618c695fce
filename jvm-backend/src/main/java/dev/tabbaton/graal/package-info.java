/**
 * Runs browser JavaScript and WebAssembly on GraalVM, in the tabs of the emulated origin.
 *
 * <p>The globals are the {@code .cjs} files in {@code src/main/js}. They check arguments and fire
 * events. What they {@code require('java:...')} is one of the {@code *Api} classes, which hold the
 * state.
 */
@NullMarked
package dev.tabbaton.graal;

import org.jspecify.annotations.NullMarked;
