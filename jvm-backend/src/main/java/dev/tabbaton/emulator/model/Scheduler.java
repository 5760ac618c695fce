package dev.tabbaton.emulator.model;

import dev.tabbaton.async.Subscription;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Virtual time, in milliseconds, and the one queue of everything that will happen. */
public final class Scheduler {
  /** More tasks than this within one virtual second is a loop that never waits. */
  private static final int LIVELOCK = 5_000_000;

  private final PriorityQueue<Task> queue = new PriorityQueue<>();
  private final ArrayDeque<Context> withMicrotasks = new ArrayDeque<>();
  private final SplittableRandom random;
  private double now;
  private long order;
  private double secondStart;
  private int tasksThisSecond;
  private double slowChance = 0.02;
  private double slowest = 10;
  @Nullable Context current;

  Scheduler(SplittableRandom random) {
    this.random = random;
  }

  public double now() {
    return now;
  }

  /** The context whose task is running, or null in the test's own code. */
  public @Nullable Context current() {
    return current;
  }

  /** How long one hop takes: under half a millisecond, and now and then much longer. */
  public double latency() {
    double draw = random.nextDouble();
    return draw < slowChance ? draw / slowChance * slowest : draw / 2;
  }

  /** Makes a share of all hops take up to {@code milliseconds}. At first, 2% take up to 10 ms. */
  public void setSlowHops(double share, double milliseconds) {
    slowChance = share;
    slowest = milliseconds;
  }

  /** A lane of the browser itself, which no freeze or crash stops. */
  public Lane newLane() {
    return new Lane(this, null);
  }

  /** Runs {@code body} outside any context. */
  public Subscription after(double delay, Runnable body) {
    Task task = new Task(null, null, body, now + Math.max(0, delay));
    enqueue(task);
    return () -> task.body = null;
  }

  public void runFor(double duration) {
    runUntil(() -> false, duration);
  }

  /** Runs until {@code done}, asked between tasks, or for {@code limit}. Returns {@code done}. */
  public boolean runUntil(BooleanSupplier done, double limit) {
    double end = now + limit;
    while (true) {
      while (!withMicrotasks.isEmpty()) {
        withMicrotasks.remove().drainIfIdle();
      }
      if (done.getAsBoolean()) {
        return true;
      }
      Task next = queue.peek();
      if (next == null || next.due > end) {
        now = Double.isInfinite(end) ? now : Math.max(now, end);
        return done.getAsBoolean();
      }
      run(queue.remove());
    }
  }

  void enqueue(Task task) {
    task.order = order++;
    if (task.due != Double.POSITIVE_INFINITY) {
      queue.add(task);
    }
  }

  void drainSoon(Context context) {
    withMicrotasks.add(context);
  }

  private void run(Task task) {
    Runnable body = task.body;
    Context context = task.context;
    if (body == null || (context != null && !context.isAlive())) {
      return;
    }
    now = Math.max(now, task.due);
    if (context != null && context.holdsBack(task)) {
      return;
    }
    detectLivelock();
    if (task.lane != null) {
      task.lane.tasks.remove();
      Task following = task.lane.tasks.peek();
      if (following != null) {
        enqueue(following);
      }
    }
    if (context != null) {
      context.run(body);
      return;
    }
    Context outer = current;
    current = null;
    try {
      body.run();
    } finally {
      current = outer;
    }
  }

  private void detectLivelock() {
    if (now - secondStart > 1000) {
      secondStart = now;
      tasksThisSecond = 0;
    } else if (++tasksThisSecond > LIVELOCK) {
      throw new AssertionError(LIVELOCK + " tasks ran within a second: some loop never waits.");
    }
  }
}
