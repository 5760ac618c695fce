package dev.tabbaton.browser.jdk;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Short lists are all of one class. TeaVM has several, and they bring {@code Collections} along.
 */
public final class ListMethods {
  private ListMethods() {}

  @Replaces(List.class)
  public static <T> List<T> of() {
    return new Fixed<>();
  }

  @Replaces(List.class)
  public static <T> List<T> of(T only) {
    return new Fixed<>(only);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second) {
    return new Fixed<>(first, second);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second, T third) {
    return new Fixed<>(first, second, third);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second, T third, T fourth) {
    return new Fixed<>(first, second, third, fourth);
  }

  private static final class Fixed<T> extends AbstractList<T> implements RandomAccess {
    private final Object[] items;

    Fixed(Object... items) {
      this.items = items;
    }

    @Override
    @SuppressWarnings("unchecked")
    public T get(int index) {
      return (T) items[Objects.checkIndex(index, items.length)];
    }

    @Override
    public int size() {
      return items.length;
    }
  }
}
