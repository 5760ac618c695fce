package dev.tabbaton.internal.util;

import java.util.ArrayDeque;
import java.util.function.Predicate;

/** What TeaVM's {@code ArrayDeque} cannot be trusted with: its iterator removes the wrong items. */
public final class Queues {
  private Queues() {}

  /** Keeps the order of the rest, and gives whether any item matched. */
  public static <T> boolean removeIf(ArrayDeque<T> queue, Predicate<T> which) {
    int size = queue.size();
    for (int i = 0; i < size; i++) {
      T item = queue.removeFirst();
      if (!which.test(item)) {
        queue.add(item);
      }
    }
    return queue.size() < size;
  }
}
