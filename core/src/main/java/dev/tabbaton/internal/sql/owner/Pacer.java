package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.wire.Hindrance;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.SqlConnection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one connection's statements a slice of time at a go, so that the worker hears messages and
 * serves other connections in between, and stops them on demand. Where the engine cannot pause, it
 * does so between statements.
 */
final class Pacer {
  static final double SLICE = 2;

  /** From here on, replies that are ready no longer wait for work that cannot pause. */
  private static final double LONG = 20;

  private static final double NEVER = Double.POSITIVE_INFINITY;

  private final Clock clock;
  private final OwnerContext owner;
  private final Promise<Void> noPause = Promise.done();
  private double stopAt = NEVER;
  private double sliceEnd = NEVER;
  private double sliceBegan;
  private double flushAt = NEVER;
  private double spent;
  private boolean running;
  private @Nullable Job job;

  /** The statement that other tabs were told is keeping the worker. */
  private @Nullable Statement announced;

  private double announceAt = NEVER;

  /** The library's own statements are not to be stopped. */
  private boolean stoppable;

  Pacer(Clock clock, OwnerContext owner, SqlConnection connection) {
    this.clock = clock;
    this.owner = owner;
    connection.onProgress(this::interrupts, this::pause);
  }

  /**
   * Runs {@code work}, which has the connection until it ends.
   *
   * @param of the job that it is for, unless it is the library's own
   * @param mayPause if not, it has ended when this returns
   */
  <T extends @Nullable Object> Promise<T> during(
      @Nullable Job of, double now, double deadline, boolean mayPause, Supplier<Promise<T>> work) {
    job = of;
    running = true;
    stopAt = deadline;
    spent = 0;
    sliceBegan = now;
    sliceEnd = mayPause ? now + SLICE : NEVER;
    flushAt = now + LONG;
    announceAt = flushAt;
    Promise<T> result = Promise.attempt(work);
    if (!result.isSettled()) {
      return result.always(this::end);
    }
    end();
    return result;
  }

  private void end() {
    announceEnd();
    job = null;
    announceAt = NEVER;
    running = false;
    stoppable = false;
    sliceEnd = NEVER;
    flushAt = NEVER;
  }

  /**
   * From here on, and until it is told otherwise, statements fail with {@code SQLITE_INTERRUPT}
   * when time is up.
   */
  void setStoppable(boolean may) {
    stoppable = may;
  }

  boolean mayPause() {
    return sliceEnd < NEVER;
  }

  boolean isRunning() {
    return running;
  }

  /** Brings the deadline forward to now. */
  void stop() {
    stopAt = -NEVER;
  }

  /** How long the last work has had the worker for. Ask as it ends. */
  double spent() {
    return spent + clock.now() - sliceBegan;
  }

  boolean isLate() {
    return clock.now() >= stopAt;
  }

  @SuppressWarnings("ReferenceEquality") // Each statement is announced, even one like the last.
  private boolean interrupts() {
    double now = clock.now();
    owner.beat(now);
    if (now > flushAt) {
      flushAt = NEVER;
      owner.flush();
    }
    if (now > announceAt && job != null && job.latest != announced) {
      announced = job.latest;
      announceAt = now + LONG;
      owner.sayBusy(
          new Hindrance("a statement", job.call.session().source(), job.began, job.excerpt()));
    }
    return stoppable && now >= stopAt;
  }

  private void announceEnd() {
    if (announced != null) {
      announced = null;
      owner.sayBusy(null);
    }
  }

  /** It has settled, unless the slice is used up. If the term fails meanwhile, it never does. */
  Promise<Void> pause() {
    double now = clock.now();
    if (now < sliceEnd) {
      return noPause;
    }
    spent += now - sliceBegan;
    announceEnd();
    Promise<Void> over = new Promise<>();
    clock.nextTask(
        () -> {
          if (owner.isSound()) {
            sliceBegan = clock.now();
            sliceEnd = sliceBegan + SLICE;
            announceAt = sliceBegan + LONG;
            over.resolve(null);
          }
        });
    return over;
  }
}
