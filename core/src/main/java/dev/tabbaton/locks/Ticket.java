package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of {@code withLock} or {@code tryLock}: it waits, then holds, then is over. */
final class Ticket<T extends @Nullable Object> {
  final String name;
  final LockOptions options;

  private final Tickets tickets;
  private final Function<Lock, Promise<T>> work;
  private final @Nullable T ifTaken;
  private final Promise<T> result = new Promise<>();

  /** Null while the page is away, and once it is over. */
  private @Nullable Request request;

  /** Not null from the grant on. */
  private @Nullable Lock lock;

  private double askedAt;
  private double due;
  private double waited;
  private boolean published;
  private boolean steppedOut;
  private boolean over;
  private @Nullable Subscription timer;
  private Subscription abort = Subscription.NONE;
  private Subscription label = Subscription.NONE;

  Ticket(
      Tickets tickets,
      String name,
      LockOptions options,
      double waited,
      Function<Lock, Promise<T>> work,
      @Nullable T ifTaken) {
    this.tickets = tickets;
    this.name = name;
    this.options = options;
    this.waited = waited;
    this.work = work;
    this.ifTaken = ifTaken;
  }

  Promise<T> start() {
    Signal signal = options.limit().signal();
    if (signal != null) {
      abort = signal.onAbort(this::fail);
    }
    if (!over) {
      tickets.add(this);
    }
    return result;
  }

  boolean isWaiting() {
    return request != null && lock == null;
  }

  boolean isHeld() {
    return request != null && lock != null;
  }

  double askedAt() {
    return askedAt;
  }

  /** Joins the queue, unless it is in it or past it. */
  void enqueue() {
    if (over || request != null) {
      return;
    }
    if (steppedOut) {
      steppedOut = false;
      waited += tickets.clock.now() - askedAt;
      stopTimer();
    }
    double left = options.limit().timeout() - waited;
    // With no time to wait, a timer would race the grant of a free lock.
    boolean waits = ifTaken == null && !options.steals() && left > 0;
    Policy policy = waits ? Policy.WAIT : options.steals() ? Policy.STEAL : Policy.IF_AVAILABLE;
    askedAt = tickets.clock.now();
    Request asked = tickets.source.request(name, options.mode(), policy, options.label());
    request = asked;
    due = askedAt + (waits ? left : Math.max(left, Tickets.ANSWER));
    if (due - askedAt < 2 * Tickets.SWEEP) {
      startTimer();
    }
    asked
        .granted()
        .listen(
            granted -> answered(asked, granted),
            error -> fail(Failures.worded("lock \"" + name + "\"", error)));
    asked.lost().listen(nothing -> lost(asked), tickets.platform::report);
  }

  private void lost(Request asked) {
    if (lock != null) {
      lose(
          asked.isCleared()
              ? "site data was cleared"
              : asked.token() == 0 ? "it was stolen" : "its lease ran out or was stolen");
    } else if (request == asked && asked.isCleared()) {
      withdraw();
      tickets.rejoin(List.of(this));
    }
  }

  /** A timer costs a good part of what a free lock does, so a distant one is set only if needed. */
  void startTimer() {
    if (timer == null && isWaiting()) {
      double left = due - tickets.clock.now();
      if (left > 0) {
        timer = tickets.clock.after(left, this::timeOut);
      } else {
        timeOut();
      }
    }
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  /** Leaves the queue until {@link #enqueue}, while its deadline runs on. */
  void stepOut() {
    startTimer();
    Request asked = request;
    if (asked != null) {
      request = null;
      steppedOut = true;
      asked.release();
    }
  }

  /** Leaves the queue until {@link #enqueue}, and stops its deadline. */
  void withdraw() {
    if (isWaiting()) {
      waited += tickets.clock.now() - askedAt;
      letGo();
    }
  }

  /** Shows its label to other tabs. */
  void publish() {
    String text = options.label();
    if (text != null && !published && request != null) {
      published = true;
      label = tickets.source.publish(name, options.mode(), lock != null, text);
    }
  }

  /** Tells the holder first, so that it has stopped by the time another tab is granted. */
  void lose(String why) {
    Lock held = lock;
    if (held != null && !over) {
      over = true;
      held.markReleased();
      Throwable reason = held.lost(why);
      held.signal().abort(reason);
      end();
      result.reject(reason);
    }
  }

  private void answered(Request asked, boolean granted) {
    if (granted) {
      hold(asked);
    } else if (ifTaken != null) {
      end();
      result.resolve(ifTaken);
    } else {
      timeOut();
    }
  }

  private void hold(Request asked) {
    stopTimer();
    abort.cancel();
    Lock held = new Lock(tickets.platform.records(), name, options.mode(), asked.token());
    lock = held;
    if (published) {
      label.cancel();
      published = false;
      publish();
    }
    tickets.granted(this);
    if (asked.lost().isSettled()) {
      lost(asked);
    } else {
      Promise<T> outcome = Promise.attempt(() -> work.apply(held));
      outcome.listen(value -> finish(held, outcome), error -> finish(held, outcome));
    }
  }

  private void finish(Lock held, Promise<T> outcome) {
    if (!over) {
      held.markReleased();
      end().listen(nothing -> outcome.forwardTo(result), error -> outcome.forwardTo(result));
    }
  }

  private void timeOut() {
    end();
    Timeouts.explain(tickets, name, options.limit().timeout())
        .listen(result::reject, result::reject);
  }

  private void fail(Throwable error) {
    end();
    result.reject(error);
  }

  private Promise<Void> end() {
    over = true;
    abort.cancel();
    tickets.remove(this);
    return letGo();
  }

  private Promise<Void> letGo() {
    Request asked = request;
    request = null;
    published = false;
    stopTimer();
    label.cancel();
    return asked == null ? Promise.done() : asked.release();
  }
}
