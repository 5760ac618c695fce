package dev.tabbaton.browser.jdk;

import java.util.AbstractCollection;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * A map on JavaScript's {@code Map}, which finds a string by itself and any other key by its hash
 * code. It keeps its own order, because V8 walks past deleted entries to find the first.
 */
public class HashMap<K extends @Nullable Object, V extends @Nullable Object> implements Map<K, V> {
  private final JSObject index = newIndex();

  /** Before the first entry and after the last. */
  @SuppressWarnings("NullAway") // It has no key or value.
  private final Node<K, V> ends = new Node<>(null, null);

  private int size;
  boolean inOrderOfAccess;

  public HashMap() {}

  public HashMap(int capacity) {}

  public HashMap(Map<? extends K, ? extends V> entries) {
    putAll(entries);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isEmpty() {
    return size == 0;
  }

  @Override
  public boolean containsValue(@Nullable Object value) {
    return values().contains(value);
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return find(key) != null;
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    Node<K, V> node = access(key);
    return node == null ? null : node.value;
  }

  @Override
  public @Nullable V put(K key, V value) {
    Node<K, V> node = access(key);
    if (node != null) {
      return node.setValue(value);
    }
    node = new Node<>(key, value);
    node.sameSlot = read(index, slotOf(key));
    write(index, slotOf(key), node);
    node.linkBefore(ends);
    size++;
    return null;
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> entries) {
    entries.forEach(this::put);
  }

  @Override
  public @Nullable V remove(@Nullable Object key) {
    Node<K, V> node = find(key);
    if (node == null) {
      return null;
    }
    Node<K, V> before = Objects.requireNonNull(read(index, slotOf(key)));
    if (before == node) {
      write(index, slotOf(key), node.sameSlot);
    } else {
      while (before.sameSlot != node) {
        before = Objects.requireNonNull(before.sameSlot);
      }
      before.sameSlot = node.sameSlot;
    }
    node.unlink();
    size--;
    return node.value;
  }

  @Override
  public void clear() {
    empty(index);
    ends.next = ends;
    ends.previous = ends;
    size = 0;
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new View<>(node -> node);
  }

  @Override
  public Set<K> keySet() {
    return new View<>(node -> node.key) {
      @Override
      public boolean contains(@Nullable Object key) {
        return containsKey(key);
      }
    };
  }

  @Override
  public Collection<V> values() {
    return new AbstractCollection<>() {
      @Override
      public Iterator<V> iterator() {
        return new Cursor<>(node -> node.value);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (other == this || !(other instanceof Map<?, ?> map) || map.size() != size) {
      return other == this;
    }
    Node<K, V> node = ends.next;
    while (node != ends
        && map.containsKey(node.key)
        && Objects.equals(node.value, map.get(node.key))) {
      node = node.next;
    }
    return node == ends;
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (Node<K, V> node = ends.next; node != ends; node = node.next) {
      hash += Objects.hashCode(node.key) ^ Objects.hashCode(node.value);
    }
    return hash;
  }

  private @Nullable Node<K, V> find(@Nullable Object key) {
    Node<K, V> node = read(index, slotOf(key));
    while (node != null && !Objects.equals(key, node.key)) {
      node = node.sameSlot;
    }
    return node;
  }

  private @Nullable Node<K, V> access(@Nullable Object key) {
    Node<K, V> node = find(key);
    if (inOrderOfAccess && node != null) {
      node.unlink();
      node.linkBefore(ends);
    }
    return node;
  }

  private static JSObject slotOf(@Nullable Object key) {
    return key instanceof String text ? slot(text) : slot(Objects.hashCode(key));
  }

  private static final class Node<K extends @Nullable Object, V extends @Nullable Object>
      implements Entry<K, V> {
    final K key;
    V value;
    Node<K, V> next = this;
    Node<K, V> previous = this;
    @Nullable Node<K, V> sameSlot;

    Node(K key, V value) {
      this.key = key;
      this.value = value;
    }

    void linkBefore(Node<K, V> other) {
      next = other;
      previous = other.previous;
      previous.next = this;
      other.previous = this;
    }

    void unlink() {
      previous.next = next;
      next.previous = previous;
    }

    @Override
    public K getKey() {
      return key;
    }

    @Override
    public V getValue() {
      return value;
    }

    @Override
    public V setValue(V newValue) {
      V old = value;
      value = newValue;
      return old;
    }
  }

  private class View<T extends @Nullable Object> extends AbstractSet<T> {
    private final Function<Node<K, V>, T> part;

    View(Function<Node<K, V>, T> part) {
      this.part = part;
    }

    @Override
    public Iterator<T> iterator() {
      return new Cursor<>(part);
    }

    @Override
    public int size() {
      return size;
    }
  }

  private final class Cursor<T extends @Nullable Object> implements Iterator<T> {
    private final Function<Node<K, V>, T> part;
    private Node<K, V> coming = ends.next;
    private @Nullable Node<K, V> given;

    Cursor(Function<Node<K, V>, T> part) {
      this.part = part;
    }

    @Override
    public boolean hasNext() {
      return coming != ends;
    }

    @Override
    public T next() {
      if (coming == ends) {
        throw new NoSuchElementException();
      }
      given = coming;
      coming = coming.next;
      return part.apply(given);
    }

    @Override
    public void remove() {
      HashMap.this.remove(Objects.requireNonNull(given).key);
      given = null;
    }
  }

  @JSBody(script = "return new Map();")
  private static native JSObject newIndex();

  @JSBody(
      params = {"index", "slot"},
      script = "return index.get(slot) || null;")
  private static native <K extends @Nullable Object, V extends @Nullable Object>
      @Nullable Node<K, V> read(JSObject index, JSObject slot);

  @JSBody(
      params = {"index", "slot", "node"},
      script = "if (node) index.set(slot, node); else index['delete'](slot);")
  private static native void write(JSObject index, JSObject slot, @Nullable Node<?, ?> node);

  @JSBody(
      params = {"index"},
      script = "index.clear();")
  private static native void empty(JSObject index);

  @JSBody(
      params = {"text"},
      script = "return text;")
  private static native JSObject slot(String text);

  @JSBody(
      params = {"hash"},
      script = "return hash;")
  private static native JSObject slot(int hash);
}
