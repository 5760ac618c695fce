/** A user's own API, served by one worker to every tab. */
@NullMarked
package dev.tabbaton.service;

import org.jspecify.annotations.NullMarked;
