package dev.tabbaton.async;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells work to stop, and why: an {@code AbortController} and its signal in one. */
public final class Signal {
  private final Set<Listener> listeners = new LinkedHashSet<>();
  private @Nullable Throwable reason;

  public boolean isAborted() {
    return reason != null;
  }

  /** Null until it aborts. */
  public @Nullable Throwable reason() {
    return reason;
  }

  /** Only the first reason counts. */
  public void abort(Throwable why) {
    if (reason == null) {
      reason = why;
      for (Listener listener : new ArrayList<>(listeners)) {
        if (listeners.remove(listener)) {
          listener.hear.accept(why);
        }
      }
    }
  }

  /** Calls {@code listener} when it aborts, or at once if it has. */
  public Subscription onAbort(Consumer<Throwable> listener) {
    if (reason != null) {
      listener.accept(reason);
      return Subscription.NONE;
    }
    Listener added = new Listener(listener);
    listeners.add(added);
    return () -> listeners.remove(added);
  }

  /** Equal only to itself, so that one callback can be added twice. */
  private static final class Listener {
    final Consumer<Throwable> hear;

    Listener(Consumer<Throwable> hear) {
      this.hear = hear;
    }
  }
}
