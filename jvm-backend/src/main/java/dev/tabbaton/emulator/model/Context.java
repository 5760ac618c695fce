package dev.tabbaton.emulator.model;

import dev.tabbaton.async.Subscription;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A page or a worker: an event loop that can be suspended, kept busy, or killed. */
public final class Context {
  /** What runs in it. */
  public enum Kind {
    PAGE,
    WORKER,
    SHARED_WORKER
  }

  private static final double LONGEST_TASK = 3_600_000;

  final World world;
  final List<Context> workers = new ArrayList<>();
  final Map<Context, Lane> broadcastLanes = new HashMap<>();
  final Lane lockLane;
  final Lane storageLane;
  final Timers timers;
  boolean suspended;

  /** What it posted at or after this time, and is still under way, died with it. */
  double losesMessagesFrom = Double.POSITIVE_INFINITY;

  private final Scheduler scheduler;
  private final Kind kind;
  private final BrowserTab tab;
  private final String name;
  private final String id;
  private final ArrayDeque<Runnable> microtasks = new ArrayDeque<>();
  private final List<Task> parked = new ArrayList<>();
  private final List<Runnable> onDeath = new ArrayList<>();
  private Consumer<RuntimeException> onUncaught;
  private boolean alive = true;
  private boolean running;
  private boolean spinning;
  private boolean terminated;

  /** Its task is waiting in the middle, so that no other can begin. */
  private boolean blocked;

  /** The rest of that task, once it may go on. */
  private @Nullable Runnable rest;

  /** Terminated while busy: it dies when its task ends, if it is not forced to sooner. */
  private boolean lingering;

  private double taskStart;

  Context(World world, Kind kind, BrowserTab tab, String name) {
    this.world = world;
    this.scheduler = world.scheduler();
    this.kind = kind;
    this.tab = tab;
    this.name = name;
    this.id = world.randomId();
    this.timers = new Timers(this, scheduler);
    this.lockLane = newLane();
    this.storageLane = newLane();
    this.onUncaught = error -> world.uncaught(this, error);
    world.contexts.add(this);
  }

  public World world() {
    return world;
  }

  public Kind kind() {
    return kind;
  }

  /** The tab that it is in, or that started it. */
  public BrowserTab tab() {
    return tab;
  }

  /** The browser's own name for it, as in {@code locks.query()}. */
  public String id() {
    return id;
  }

  public boolean isAlive() {
    return alive;
  }

  /** Frozen, or in the back/forward cache. */
  public boolean isSuspended() {
    return suspended;
  }

  /** Whether one of its tasks is on the stack. */
  public boolean isRunning() {
    return running;
  }

  /** Whether it has been told to stop. It may still be running on. */
  boolean isTerminated() {
    return terminated || !alive;
  }

  /** Timers that have neither fired nor been cancelled. */
  public int timers() {
    return timers.count();
  }

  /** Runs {@code action} now, unless this is a prerendered page, which has to wait for it. */
  void onceActivated(Runnable action) {
    if (kind == Kind.PAGE) {
      tab.onceActivated(action);
    } else {
      action.run();
    }
  }

  public Lane newLane() {
    return new Lane(scheduler, this);
  }

  /** Starts a dedicated worker's context, which goes and is suspended along with this one. */
  public Context startWorker() {
    Context worker = new Context(world, Kind.WORKER, tab, tab + " worker " + ++tab.workersStarted);
    workers.add(worker);
    worker.suspended = tab.isPrerendering();
    worker.onDeath(() -> workers.remove(worker));
    world.trace().add(worker, Trace.Kind.LIFE, "starts");
    if (!alive) {
      worker.kill();
    }
    return worker;
  }

  /** Also called if it is on the stack at the time. */
  public void onDeath(Runnable listener) {
    onDeath.add(listener);
  }

  /** Takes what a task throws, in place of {@link World#uncaught}. */
  public void onUncaught(Consumer<RuntimeException> handler) {
    onUncaught = handler;
  }

  /** A timer, throttled while this is a hidden page. */
  public Subscription setTimer(double delay, Runnable body) {
    return timers.set(delay, body);
  }

  public void microtask(Runnable body) {
    if (!running && microtasks.isEmpty()) {
      scheduler.drainSoon(this);
    }
    microtasks.add(body);
  }

  /** Runs {@code body} now, as one task with its microtasks. Does nothing if this is dead. */
  public void run(Runnable body) {
    if (running) {
      body.run();
      return;
    }
    Context outer = scheduler.current;
    scheduler.current = this;
    running = true;
    taskStart = scheduler.now();
    try {
      for (Runnable next = body; next != null && alive; next = microtasks.poll()) {
        try {
          next.run();
        } catch (RuntimeException e) {
          if (alive) {
            onUncaught.accept(e);
          }
        }
      }
    } catch (Killed e) {
      if (alive) {
        throw e;
      }
    } finally {
      running = false;
      scheduler.current = outer;
    }
    wake();
  }

  /**
   * Keeps the running task busy while the rest of the browser goes on.
   *
   * @throws Killed if this dies meanwhile
   */
  public void spend(double milliseconds) {
    if (running) {
      if (scheduler.now() - taskStart > LONGEST_TASK) {
        throw new AssertionError(this + " has been in one task for an hour.");
      }
      scheduler.runUntil(() -> !alive, milliseconds);
      stopIfDead();
    }
  }

  /** Whether it may still act. If it died during its running task, this unwinds that task. */
  public boolean stopIfDead() {
    if (!alive && running && scheduler.current == this) {
      throw new Killed(this);
    }
    return alive;
  }

  /** Leaves the running task waiting, as {@code Atomics.wait} does, until {@link #unblock}. */
  public void block() {
    blocked = true;
  }

  /** Runs the rest of the blocked task soon, or when this is no longer suspended. */
  public void unblock(Runnable remainder) {
    rest = remainder;
    scheduler.after(scheduler.latency(), this::goOn);
  }

  private void goOn() {
    Runnable remainder = rest;
    if (remainder != null && !suspended) {
      rest = null;
      blocked = false;
      run(remainder);
    }
  }

  private boolean isHeldUp() {
    return running || suspended || spinning || blocked;
  }

  /** Enters an endless loop: it keeps what it holds and runs no further task. */
  public void spin() {
    world.trace().add(this, Trace.Kind.FAULT, "hangs in a long task");
    spinning = true;
  }

  /**
   * {@code Worker.terminate()}: soon if it is idle, but if it is busy after 2 s in Chromium and 10
   * s in WebKit.
   */
  public void terminate() {
    if (isTerminated()) {
      return;
    }
    terminated = true;
    scheduler.after(
        scheduler.latency(),
        () -> {
          boolean chromium = world.profile() == Profile.CHROMIUM;
          if (alive && (running || spinning) && world.profile() != Profile.FIREFOX) {
            world.trace().add(this, Trace.Kind.LIFE, "is told to stop, but is busy and runs on");
            world.count("a busy worker outlives its terminate()");
            scheduler.after(chromium ? 2_000 : 10_000, this::kill);
            lingering = true;
          } else {
            kill();
          }
        });
  }

  /** Ends it at once and without a sign. Its locks are freed, and its handles become ghosts. */
  public void kill() {
    if (!alive) {
      return;
    }
    alive = false;
    world.trace().add(this, Trace.Kind.LIFE, "is gone");
    world.contexts.remove(this);
    parked.clear();
    List.copyOf(workers).forEach(Context::terminate);
    world.locks().drop(this);
    world.disk().drop(this);
    world.broadcasts().drop(this);
    List.copyOf(onDeath).forEach(Runnable::run);
    onDeath.clear();
  }

  /** Like {@link #kill}, but its workers die with it and its last messages may be lost. */
  public void crash() {
    if (alive && world.chance(0.5)) {
      losesMessagesFrom = scheduler.now() - scheduler.latency();
    }
    List.copyOf(workers).forEach(Context::crash);
    kill();
  }

  void setSuspended(boolean value) {
    suspended = value;
    workers.forEach(worker -> worker.setSuspended(value));
    if (rest != null) {
      unblock(rest);
    }
    wake();
  }

  void drainIfIdle() {
    if (!isHeldUp() && !microtasks.isEmpty()) {
      run(microtasks.remove());
    }
  }

  /** Parks a task that is due but cannot run yet. */
  boolean holdsBack(Task task) {
    if (isHeldUp()) {
      parked.add(task);
      return true;
    }
    return task.lane == null && timers.throttle(task);
  }

  /** Lanes that were held back race again; timers keep their order among themselves. */
  private void wake() {
    if (lingering && !running && !spinning) {
      kill();
    }
    if (parked.isEmpty() || isHeldUp()) {
      return;
    }
    double timersDue = timers.catchUpTime();
    for (Task task : parked) {
      task.due = task.lane == null ? timersDue : scheduler.now() + scheduler.latency();
      scheduler.enqueue(task);
    }
    parked.clear();
  }

  @Override
  public String toString() {
    return name;
  }
}
