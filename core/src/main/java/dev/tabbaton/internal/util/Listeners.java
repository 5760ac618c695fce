package dev.tabbaton.internal.util;

import dev.tabbaton.async.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Callbacks that may be added or cancelled while they are being called. */
public final class Listeners<T> {
  private final List<Entry<T>> entries = new ArrayList<>();

  private static final class Entry<T> {
    final Consumer<? super T> listener;
    boolean cancelled;

    Entry(Consumer<? super T> listener) {
      this.listener = listener;
    }
  }

  public Subscription add(Consumer<? super T> listener) {
    Entry<T> entry = new Entry<>(listener);
    entries.add(entry);
    return () -> {
      entry.cancelled = true;
      entries.remove(entry);
    };
  }

  /** Calls every listener. What one throws goes to {@code onError}, and the others still run. */
  public void emit(T event, Consumer<Throwable> onError) {
    for (Entry<T> entry : new ArrayList<>(entries)) {
      try {
        if (!entry.cancelled) {
          entry.listener.accept(event);
        }
      } catch (RuntimeException e) {
        onError.accept(e);
      }
    }
  }
}
