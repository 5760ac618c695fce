package dev.tabbaton.async;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells work to stop, and why: an {@code AbortController} and its signal in one. */
public final class Signal {
  private final List<Consumer<Throwable>> listeners = new ArrayList<>();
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
      while (!listeners.isEmpty()) {
        listeners.remove(0).accept(why);
      }
    }
  }

  /** Calls {@code listener} when it aborts, or at once if it has. */
  public Subscription onAbort(Consumer<Throwable> listener) {
    if (reason != null) {
      listener.accept(reason);
      return Subscription.NONE;
    }
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }
}
