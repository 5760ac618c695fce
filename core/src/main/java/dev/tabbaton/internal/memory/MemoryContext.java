package dev.tabbaton.internal.memory;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The page or a worker of a {@link MemoryOrigin}. Once it has ended, none of its tasks runs. */
final class MemoryContext implements Platform, Clock, Lifecycle, Channels {
  final MemoryOrigin origin;
  @Nullable MemoryPort parent;
  private final boolean isPage;
  private final String id;
  private final Set<Subscription> timers = new LinkedHashSet<>();
  private boolean ended;

  MemoryContext(MemoryOrigin origin, boolean isPage) {
    this.origin = origin;
    this.isPage = isPage;
    id = origin.host.randomId();
    origin.contexts.add(this);
  }

  boolean hasEnded() {
    return ended;
  }

  void end() {
    ended = true;
    origin.contexts.remove(this);
    new ArrayList<>(timers).forEach(Subscription::cancel);
    origin.broadcasts.removeIf(port -> port.context == this);
    origin.files.closeAll(this);
    origin.locks.releaseAll(this);
  }

  /** Does {@code work} in a later task, as a browser does what it is asked. */
  <T extends @Nullable Object> Promise<T> later(Supplier<T> work) {
    Promise<T> done = new Promise<>();
    nextTask(() -> Promise.attempt(() -> Promise.resolved(work.get())).forwardTo(done));
    return done;
  }

  /** A structured clone, except that blobs are shared, since those of jsdom cannot be cloned. */
  Value copy(Value value) {
    Value.Kind kind = value.kind();
    if (kind == Value.Kind.LIST) {
      Values.ListValue list = values().list();
      for (int i = 0; i < value.size(); i++) {
        list.add(copy(value.at(i)));
      }
      return list;
    } else if (kind == Value.Kind.OBJECT && hasBlob(value)) {
      Values.ObjectValue object = values().object();
      value.keys().forEach(key -> object.put(key, copy(value.get(key))));
      return object;
    }
    return kind == Value.Kind.BLOB ? value : values().snapshot(value);
  }

  private static boolean hasBlob(Value object) {
    for (String key : object.keys()) {
      if (object.get(key).kind() == Value.Kind.BLOB) {
        return true;
      }
    }
    return false;
  }

  // Clock.

  @Override
  public double now() {
    return origin.clock.now();
  }

  @Override
  public double wallTime() {
    return origin.clock.wallTime();
  }

  @Override
  public Subscription after(double delay, Runnable task) {
    if (ended || delay == Double.POSITIVE_INFINITY) {
      return Subscription.NONE;
    }
    Timer timer = new Timer();
    timers.add(timer);
    timer.running =
        origin.clock.after(
            delay,
            () -> {
              timers.remove(timer);
              task.run();
            });
    return timer;
  }

  private final class Timer implements Subscription {
    Subscription running = Subscription.NONE;

    @Override
    public void cancel() {
      timers.remove(this);
      running.cancel();
    }
  }

  @Override
  public void microtask(Runnable task) {
    origin.clock.microtask(() -> runUnlessEnded(task));
  }

  @Override
  public void nextTask(Runnable task) {
    origin.clock.nextTask(() -> runUnlessEnded(task));
  }

  private void runUnlessEnded(Runnable task) {
    if (!ended) {
      task.run();
    }
  }

  // Channels.

  @Override
  public Port broadcast(String name) {
    MemoryPort port = new MemoryPort(this, name);
    origin.broadcasts.add(port);
    return port;
  }

  @Override
  public Pipe pipe() {
    MemoryPort near = new MemoryPort(this, null);
    MemoryPort far = new MemoryPort(this, null);
    near.entangle(far);
    return new Pipe(near, far);
  }

  /** There is no SharedWorker, so calls to another connection's worker go by broadcast. */
  @Override
  public Subscription meet(String key, Consumer<Port> onMet) {
    return Subscription.NONE;
  }

  // Lifecycle: the page is shown, and stays so.

  @Override
  public Subscription listen(Consumer<Event> listener) {
    return Subscription.NONE;
  }

  @Override
  public boolean isVisible() {
    return isPage;
  }

  @Override
  public boolean warnsOfFreezing() {
    return true;
  }

  @Override
  public Subscription keepOutOfCache() {
    return Subscription.NONE;
  }

  // Platform.

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public Values values() {
    return origin.host.values();
  }

  @Override
  public LockManager locks() {
    return origin.locks.seenFrom(this);
  }

  @Override
  public FileSystem files() {
    return origin.files.seenFrom(this);
  }

  @Override
  public Channels channels() {
    return this;
  }

  @Override
  public Records records() {
    return origin.records.seenFrom(this);
  }

  @Override
  public RecordStores stores() {
    return origin.stores.seenFrom(this);
  }

  @Override
  public Promise<Void> eraseRecords(boolean thoroughly) {
    return later(origin.records::clear).toVoid();
  }

  @Override
  public Lifecycle lifecycle() {
    return this;
  }

  @Override
  public boolean isPage() {
    return isPage;
  }

  @Override
  public Port parent() {
    return Objects.requireNonNull(parent);
  }

  @Override
  public String contextId() {
    return id;
  }

  @Override
  public String randomId() {
    return origin.host.randomId();
  }

  @Override
  public double random() {
    return origin.host.random();
  }

  @Override
  public void report(Throwable error) {
    origin.host.report(error);
  }

  @Override
  public void warn(String text) {
    origin.host.warn(text);
  }
}
