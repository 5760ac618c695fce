package dev.tabbaton.async;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A result that arrives later. It is single-threaded, and settles once.
 *
 * <p>Unlike JavaScript's, its callbacks run at once: inside {@link #resolve} or {@link #reject}, or
 * on registration if it has settled. So bring your state up to date before you settle one.
 */
public final class Promise<T extends @Nullable Object> {
  private boolean settled;
  private @Nullable T value;
  private @Nullable Throwable error;
  private @Nullable BiConsumer<T, @Nullable Throwable> first;
  private @Nullable List<BiConsumer<T, @Nullable Throwable>> others;

  public static <T extends @Nullable Object> Promise<T> resolved(T value) {
    Promise<T> promise = new Promise<>();
    promise.resolve(value);
    return promise;
  }

  public static <T> Promise<@Nullable T> ofNullable(@Nullable T value) {
    Promise<@Nullable T> promise = new Promise<>();
    promise.resolve(value);
    return promise;
  }

  public static Promise<Void> done() {
    Promise<Void> promise = new Promise<>();
    promise.resolve(null);
    return promise;
  }

  public static <T extends @Nullable Object> Promise<T> rejected(Throwable error) {
    Promise<T> promise = new Promise<>();
    promise.reject(error);
    return promise;
  }

  /** Calls {@code work}, and turns what it throws into a rejection. */
  public static <T extends @Nullable Object> Promise<T> attempt(Supplier<Promise<T>> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      return rejected(e);
    }
  }

  /** The values in the promises' order, or else the first error. The others go on either way. */
  public static <T extends @Nullable Object> Promise<List<T>> all(
      List<? extends Promise<? extends T>> promises) {
    Promise<List<T>> all = new Promise<>();
    List<T> values = new ArrayList<>();
    List<Promise<? extends T>> parts = new ArrayList<>(promises);
    int[] left = {parts.size() + 1};
    Runnable countDown =
        () -> {
          if (--left[0] == 0) {
            for (Promise<? extends T> part : parts) {
              part.observe(values::add, all::reject);
            }
            all.resolve(values);
          }
        };
    for (Promise<? extends T> part : parts) {
      part.observe(value -> countDown.run(), all::reject);
    }
    countDown.run();
    return all;
  }

  /** Runs {@code step} again for as long as it gives true, without growing the stack. */
  public static Promise<Void> loop(Supplier<Promise<Boolean>> step) {
    Promise<Void> end = new Promise<>();
    loop(step, end);
    return end;
  }

  private static void loop(Supplier<Promise<Boolean>> step, Promise<Void> end) {
    Promise<Boolean> turn;
    do {
      turn = attempt(step);
    } while (Boolean.TRUE.equals(turn.value));
    turn.observe(
        again -> {
          if (again) {
            loop(step, end);
          } else {
            end.resolve(null);
          }
        },
        end::reject);
  }

  public boolean isSettled() {
    return settled;
  }

  /** Whether it has settled with a value. */
  public boolean isResolved() {
    return settled && error == null;
  }

  /** Does nothing if it has settled. */
  public void resolve(@Nullable T result) {
    settle(result, null);
  }

  /** Does nothing if it has settled. */
  public void reject(Throwable cause) {
    settle(null, cause);
  }

  /** Ends a chain. What a callback throws goes to whoever settled the promise. */
  public void listen(Consumer<? super T> onValue, Consumer<Throwable> onError) {
    observe(
        onValue,
        cause -> {
          if (cause instanceof BatonException ours) {
            ours.caught = true;
          }
          onError.accept(cause);
        });
  }

  /** As {@link #listen}, for code that passes an error on and so has not caught it. */
  private void observe(Consumer<? super T> onValue, Consumer<Throwable> onError) {
    whenSettled(
        (result, cause) -> {
          if (cause == null) {
            onValue.accept(result);
          } else {
            onError.accept(cause);
          }
        });
  }

  /** Settles {@code target} the way this one settles. */
  public void forwardTo(Promise<T> target) {
    whenSettled(target::settle);
  }

  public <R extends @Nullable Object> Promise<R> map(Function<? super T, ? extends R> next) {
    return then(result -> resolved(next.apply(result)));
  }

  public <R extends @Nullable Object> Promise<R> then(Function<? super T, Promise<R>> next) {
    Promise<R> chained = new Promise<>();
    observe(result -> attempt(() -> next.apply(result)).forwardTo(chained), chained::reject);
    return chained;
  }

  public Promise<T> recover(Function<Throwable, Promise<T>> next) {
    Promise<T> chained = new Promise<>();
    listen(chained::resolve, cause -> attempt(() -> next.apply(cause)).forwardTo(chained));
    return chained;
  }

  /**
   * Runs {@code cleanUp} however this one settles, and passes the outcome on, or what it throws.
   */
  public Promise<T> always(Runnable cleanUp) {
    Promise<T> chained = new Promise<>();
    whenSettled(
        (result, cause) -> {
          try {
            cleanUp.run();
          } catch (RuntimeException e) {
            chained.reject(e);
          }
          chained.settle(result, cause);
        });
    return chained;
  }

  /**
   * Gives {@code next} the value or else the error. What comes back resolves, unless {@code next}
   * throws.
   */
  public Promise<Void> handle(BiConsumer<@Nullable T, @Nullable Throwable> next) {
    Promise<Void> chained = new Promise<>();
    whenSettled(
        (result, cause) -> {
          try {
            next.accept(result, cause);
          } catch (RuntimeException e) {
            chained.reject(e);
          }
          chained.resolve(null);
        });
    return chained;
  }

  /** The same outcome without its value. */
  public Promise<Void> toVoid() {
    return then(result -> done());
  }

  private void whenSettled(BiConsumer<T, @Nullable Throwable> callback) {
    if (settled) {
      callback.accept(value, error);
    } else if (first == null) {
      first = callback;
    } else {
      if (others == null) {
        others = new ArrayList<>();
      }
      others.add(callback);
    }
  }

  private void settle(@Nullable T result, @Nullable Throwable cause) {
    if (settled) {
      return;
    }
    settled = true;
    value = result;
    error = cause;
    BiConsumer<T, @Nullable Throwable> head = first;
    List<BiConsumer<T, @Nullable Throwable>> rest = others;
    first = null;
    others = null;
    if (head != null) {
      head.accept(result, cause);
    }
    if (rest != null) {
      for (BiConsumer<T, @Nullable Throwable> callback : rest) {
        callback.accept(result, cause);
      }
    }
  }
}
