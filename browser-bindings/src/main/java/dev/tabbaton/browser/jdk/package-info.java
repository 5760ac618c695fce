/**
 * Parts of the JDK that the npm package takes from JavaScript, because TeaVM's own are larger and
 * slower. Nothing calls these by name: the build's {@code ShippedClasses} puts them in place. They
 * count on the rewrites in {@code src/build/compact}, and are left out of the jar.
 */
@NullMarked
package dev.tabbaton.browser.jdk;

import org.jspecify.annotations.NullMarked;
