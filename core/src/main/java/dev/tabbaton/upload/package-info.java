/** Resumable uploads, each sent by exactly one tab. */
@NullMarked
package dev.tabbaton.upload;

import org.jspecify.annotations.NullMarked;
