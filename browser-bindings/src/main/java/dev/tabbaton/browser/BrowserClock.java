package dev.tabbaton.browser;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.util.StandingClock;
import dev.tabbaton.platform.Clock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** The real clock and event loop. */
final class BrowserClock implements Clock {
  /** {@code setTimeout} runs a longer delay at once. */
  private static final double LONGEST_TIMER = Integer.MAX_VALUE;

  /**
   * A channel is costly to make, so tasks share one for this long. It is then replaced, because
   * WebKit silences every channel when its network process dies.
   */
  private static final double CHANNEL_LIFE = 1000;

  /** The tasks that are to come follow this one. */
  private Task lastRun = new Task();

  private Task lastAdded = lastRun;
  private @Nullable JSObject channel;

  /** A link in the queue, which spares a page that only takes locks all of {@code ArrayDeque}. */
  private static final class Task {
    @Nullable Runnable work;
    @Nullable Task next;
  }

  private static final class Timer implements Subscription {
    private final Runnable task;
    private JSObject handle = Js.undefined();

    Timer(Runnable task) {
      this.task = task;
    }

    void start(double delay) {
      handle =
          delay > LONGEST_TIMER
              ? setTimer(() -> start(delay - LONGEST_TIMER), LONGEST_TIMER)
              : setTimer(task::run, Math.ceil(Math.max(delay, 0)));
    }

    @Override
    public void cancel() {
      clearTimer(handle);
    }
  }

  private BrowserClock() {}

  static Clock create() {
    if (!isPrerendering()) {
      return new BrowserClock();
    }
    StandingClock standing = new StandingClock(new BrowserClock());
    onShown(standing::start);
    return standing;
  }

  @Override
  public double now() {
    return monotonic();
  }

  @Override
  public double wallTime() {
    return sinceEpoch();
  }

  @Override
  public Subscription after(double delay, Runnable task) {
    if (delay == Double.POSITIVE_INFINITY) {
      return Subscription.NONE;
    }
    Timer timer = new Timer(task);
    timer.start(delay);
    return timer;
  }

  @Override
  public void microtask(Runnable task) {
    enqueue(task::run);
  }

  @Override
  public void nextTask(Runnable task) {
    Task added = new Task();
    added.work = task;
    lastAdded.next = added;
    lastAdded = added;
    wake(channel());
  }

  private void runNext() {
    lastRun = Objects.requireNonNull(lastRun.next);
    Runnable work = Objects.requireNonNull(lastRun.work);
    lastRun.work = null;
    work.run();
  }

  private JSObject channel() {
    if (channel == null) {
      JSObject opened = openChannel(this::runNext);
      channel = opened;
      after(CHANNEL_LIFE, () -> replace(opened));
    }
    return channel;
  }

  private void replace(JSObject old) {
    closeChannel(old);
    channel = null;
    for (Task task = lastRun.next; task != null; task = task.next) {
      wake(channel());
    }
  }

  @JSBody(script = "return typeof document !== 'undefined' && !!document.prerendering;")
  private static native boolean isPrerendering();

  @JSBody(
      params = "task",
      script = "document.addEventListener('prerenderingchange', task, {once: true});")
  private static native void onShown(Js.Task task);

  @JSBody(script = "return performance.now();")
  private static native double monotonic();

  @JSBody(script = "return Date.now();")
  private static native double sinceEpoch();

  @JSBody(
      params = {"task", "delay"},
      script = "return setTimeout(task, delay);")
  private static native JSObject setTimer(Js.Task task, double delay);

  @JSBody(params = "handle", script = "clearTimeout(handle);")
  private static native void clearTimer(JSObject handle);

  @JSBody(params = "task", script = "queueMicrotask(task);")
  private static native void enqueue(Js.Task task);

  @JSBody(
      params = "onWake",
      script =
          "var channel = new MessageChannel(); channel.port1.onmessage = onWake; return channel;")
  private static native JSObject openChannel(Js.Task onWake);

  @JSBody(params = "channel", script = "channel.port2.postMessage(0);")
  private static native void wake(JSObject channel);

  @JSBody(
      params = "channel",
      script = "channel.port1.onmessage = null; channel.port1.close(); channel.port2.close();")
  private static native void closeChannel(JSObject channel);
}
