package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.platform.Clock;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive lock on which foreground work goes ahead of background work.
 *
 * <p>Foreground work holds a second, shared lock while it waits. Background work takes the lock
 * anew for each step, and goes to the back of the queue if it finds that second lock held.
 */
public final class PriorityLock {
  static final String WANTED = Locks.RESERVED + "foreground:";

  /** After giving way this often in a row a step runs anyway, so that the job always finishes. */
  private static final int MOST_YIELDS = 16;

  private final Locks locks;
  private final String name;

  PriorityLock(Locks locks, String name) {
    this.locks = locks;
    this.name = name;
  }

  public <T extends @Nullable Object> Promise<T> foreground(
      Wait wait, Function<Lock, Promise<T>> work) {
    Signal signal = wait.signal();
    Promise<Void> served = new Promise<>();
    if (signal == null || !signal.isAborted()) {
      // If this is lost or refused, the work only misses its head start.
      locks.withLock(WANTED + name, LockOptions.SHARED.yielding(), lock -> served);
    }
    return locks
        .withLock(
            name,
            LockOptions.EXCLUSIVE.waiting(wait).labelled("foreground"),
            lock -> {
              served.resolve(null);
              return work.apply(lock);
            })
        .always(() -> served.resolve(null));
  }

  /** Runs {@code work} on each step in turn. The timeout bounds the wait for each one. */
  public <S> Promise<Void> background(
      Iterable<S> steps, Wait wait, BiFunction<S, Lock, Promise<Void>> work) {
    Iterator<S> rest = steps.iterator();
    return backgroundWhile(
        () -> Promise.resolved(rest.hasNext()), wait, lock -> work.apply(rest.next(), lock));
  }

  /** Runs {@code step} for as long as {@code more}, which is asked without the lock, gives true. */
  public Promise<Void> backgroundWhile(
      Supplier<Promise<Boolean>> more, Wait wait, Function<Lock, Promise<Void>> step) {
    LockOptions options = LockOptions.EXCLUSIVE.waiting(wait).labelled("background");
    Clock clock = locks.platform().clock();
    return Promise.loop(
        () ->
            more.get()
                .then(go -> go ? turn(options, step, clock.now(), 0) : Promise.resolved(false)));
  }

  /** Gives true once the step has run. */
  private Promise<Boolean> turn(
      LockOptions options, Function<Lock, Promise<Void>> step, double since, int yields) {
    double waited = yields == 0 ? 0 : locks.platform().clock().now() - since;
    Function<Lock, Promise<Boolean>> unlessWanted =
        lock ->
            (yields < MOST_YIELDS ? isClear() : Promise.resolved(true))
                .then(
                    clear ->
                        clear && !lock.signal().isAborted()
                            ? step.apply(lock).map(nothing -> true)
                            : Promise.resolved(false));
    return locks
        .ask(name, options, waited, unlessWanted, null)
        .then(ran -> ran ? Promise.resolved(true) : turn(options, step, since, yields + 1));
  }

  private Promise<Boolean> isClear() {
    return locks.ask(
        WANTED + name, LockOptions.EXCLUSIVE, 0, lock -> Promise.resolved(true), false);
  }
}
