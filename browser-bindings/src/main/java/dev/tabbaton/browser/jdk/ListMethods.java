package dev.tabbaton.browser.jdk;

import java.util.List;

/**
 * Short lists are of the one class that every program has anyway. TeaVM's own bring five more. A
 * change to such a list is not refused, so only the JVM's tests find one.
 */
public final class ListMethods {
  private ListMethods() {}

  @Replaces(List.class)
  public static <T> List<T> of() {
    return new ArrayList<>();
  }

  @Replaces(List.class)
  public static <T> List<T> of(T only) {
    return plus(of(), only);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second) {
    return plus(of(first), second);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second, T third) {
    return plus(of(first, second), third);
  }

  @Replaces(List.class)
  public static <T> List<T> of(T first, T second, T third, T fourth) {
    return plus(of(first, second, third), fourth);
  }

  private static <T> List<T> plus(List<T> list, T item) {
    list.add(item);
    return list;
  }
}
