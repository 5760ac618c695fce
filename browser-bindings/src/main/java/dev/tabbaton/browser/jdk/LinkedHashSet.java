package dev.tabbaton.browser.jdk;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** {@link HashSet} has an order already. */
public class LinkedHashSet<T extends @Nullable Object> extends HashSet<T> {
  public LinkedHashSet() {}

  public LinkedHashSet(Collection<? extends T> items) {
    super(items);
  }
}
