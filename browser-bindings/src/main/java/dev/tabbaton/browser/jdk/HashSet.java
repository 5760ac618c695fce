package dev.tabbaton.browser.jdk;

import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The keys of a {@link HashMap}. */
public class HashSet<T extends @Nullable Object> extends AbstractSet<T> {
  private final HashMap<T, Object> map = new HashMap<>();

  public HashSet() {}

  public HashSet(Collection<? extends T> items) {
    addAll(items);
  }

  @Override
  public boolean add(T item) {
    return map.put(item, this) == null;
  }

  @Override
  public boolean remove(@Nullable Object item) {
    return map.remove(item) != null;
  }

  @Override
  public boolean contains(@Nullable Object item) {
    return map.containsKey(item);
  }

  @Override
  public void clear() {
    map.clear();
  }

  @Override
  public int size() {
    return map.size();
  }

  @Override
  public Iterator<T> iterator() {
    return map.keySet().iterator();
  }
}
