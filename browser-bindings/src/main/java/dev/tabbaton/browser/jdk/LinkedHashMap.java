package dev.tabbaton.browser.jdk;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@link HashMap} has an order already. */
public class LinkedHashMap<K extends @Nullable Object, V extends @Nullable Object>
    extends HashMap<K, V> {
  public LinkedHashMap() {}

  public LinkedHashMap(Map<? extends K, ? extends V> entries) {
    super(entries);
  }

  public LinkedHashMap(int capacity, float loadFactor, boolean inOrderOfAccess) {
    this.inOrderOfAccess = inOrderOfAccess;
  }
}
