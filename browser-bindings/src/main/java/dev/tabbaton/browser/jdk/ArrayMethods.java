package dev.tabbaton.browser.jdk;

import java.util.AbstractCollection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;

/** A Java array is a JavaScript array or a typed one, which does not know its items' class. */
public final class ArrayMethods {
  private ArrayMethods() {}

  @Replaces(Arrays.class)
  public static @Nullable Object[] copyOf(@Nullable Object[] items, int length) {
    // TeaVM follows a clone's type to wherever it goes, which it needs in order to bind calls.
    @Nullable Object[] copy = items.clone();
    resize(copy, length, items.length);
    return copy;
  }

  @Replaces(AbstractCollection.class)
  public static @Nullable Object[] toArray(AbstractCollection<?> items, @Nullable Object[] given) {
    @Nullable Object[] array = given.length < items.size() ? copyOf(given, items.size()) : given;
    int at = 0;
    for (Object item : items) {
      array[at++] = item;
    }
    if (at < array.length) {
      array[at] = null;
    }
    return array;
  }

  @JSBody(
      params = {"items", "length", "kept"},
      script = "items.length = length; items.fill(null, kept);")
  static native void resize(Object items, int length, int kept);
}
