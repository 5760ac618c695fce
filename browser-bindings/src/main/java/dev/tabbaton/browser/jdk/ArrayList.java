package dev.tabbaton.browser.jdk;

import java.util.AbstractList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A list on a JavaScript array, which grows when it is written to at its end. */
public class ArrayList<T extends @Nullable Object> extends AbstractList<T> implements RandomAccess {
  /** Its length is never read, because TeaVM takes that for a constant. */
  private T[] items = none();

  private int size;

  public ArrayList() {}

  public ArrayList(int capacity) {}

  public ArrayList(Collection<? extends T> given) {
    for (T item : given) {
      items[size++] = item;
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public T get(int index) {
    return items[Objects.checkIndex(index, size)];
  }

  @Override
  public T set(int index, T item) {
    T old = get(index);
    items[index] = item;
    return old;
  }

  @Override
  public boolean add(T item) {
    items[size++] = item;
    return true;
  }

  @Override
  public void add(int index, T item) {
    Objects.checkIndex(index, size + 1);
    for (int i = size++; i > index; i--) {
      items[i] = items[i - 1];
    }
    items[index] = item;
  }

  @Override
  public T remove(int index) {
    T old = get(index);
    for (int i = index + 1; i < size; i++) {
      items[i - 1] = items[i];
    }
    shorten(size - 1);
    return old;
  }

  @Override
  public boolean removeIf(Predicate<? super T> isUnwanted) {
    T[] kept = none();
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (!isUnwanted.test(items[i])) {
        kept[count++] = items[i];
      }
    }
    boolean removed = count < size;
    items = kept;
    size = count;
    return removed;
  }

  @Override
  public void clear() {
    shorten(0);
  }

  /** A stable merge sort. It needs a comparator, so that no program has to ship every order. */
  @Override
  public void sort(Comparator<? super T> order) {
    for (int run = 1; run < size; run *= 2) {
      T[] merged = none();
      for (int at = 0; at < size; ) {
        int left = at;
        int middle = Math.min(at + run, size);
        int right = middle;
        for (int end = Math.min(middle + run, size); at < end; at++) {
          boolean takesLeft =
              right == end || (left < middle && order.compare(items[left], items[right]) <= 0);
          merged[at] = items[takesLeft ? left++ : right++];
        }
      }
      items = merged;
    }
  }

  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private int coming;

      @Override
      public boolean hasNext() {
        return coming < size;
      }

      @Override
      public T next() {
        if (coming >= size) {
          throw new NoSuchElementException();
        }
        return items[coming++];
      }

      @Override
      public void remove() {
        ArrayList.this.remove(--coming);
      }
    };
  }

  private void shorten(int length) {
    size = length;
    ArrayMethods.resize(items, length, length);
  }

  @SuppressWarnings("unchecked")
  private T[] none() {
    return (T[]) new Object[0];
  }
}
