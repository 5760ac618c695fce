package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Endpoint;
import dev.tabbaton.emulator.model.Lane;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.internal.util.LastingLocks;
import dev.tabbaton.internal.util.Listeners;
import dev.tabbaton.internal.util.StandingClock;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.RecordStores;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Values;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ports of one context. */
final class EmulatedPlatform implements Platform, Clock, Lifecycle {
  final Origin origin;
  final Context context;
  int openChannels;
  int lifecycleListeners;
  private final World world;
  private final Values values;
  private final Channels channels;
  private final EmulatedRecords records;
  private final @Nullable EmulatedLocks locks;
  private final @Nullable LockManager lastingLocks;
  private final @Nullable FileSystem files;
  private final @Nullable Port parent;
  private final Listeners<Event> listeners = new Listeners<>();
  private final Lane tasks;
  private Clock clock = this;
  private final String id;
  private final double startedAt;

  EmulatedPlatform(Origin origin, Context context, @Nullable Endpoint toParent) {
    this.origin = origin;
    this.context = context;
    world = context.world();
    id = world.randomId();
    startedAt = world.scheduler().now();
    tasks = context.newLane();
    values = new EmulatedValues(context);
    // Its database keeps version zero, so scripts do not see it among theirs.
    records = new EmulatedRecords(context, values, origin.indexedDb().named("java"));
    locks = world.hasWebLocks() ? new EmulatedLocks(context) : null;
    lastingLocks =
        locks != null && world.profile() == Profile.CHROMIUM
            ? new LastingLocks(this, locks)
            : locks;
    files = world.hasOpfs() ? new EmulatedFiles(context) : null;
    channels = new EmulatedChannels(this, context);
    parent =
        toParent == null
            ? null
            : new EmulatedPort(this, toParent, () -> context.microtask(context::kill));
    if (toParent == null) {
      context
          .tab()
          .listen((event, persisted) -> listeners.emit(event, e -> world.uncaught(context, e)));
    }
    if (toParent == null && context.tab().isPrerendering()) {
      StandingClock standing = new StandingClock(this);
      clock = standing;
      context.tab().onceActivated(standing::start);
    }
    origin.platforms.add(this);
    context.onDeath(() -> origin.platforms.remove(this));
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public Values values() {
    return values;
  }

  @Override
  public @Nullable LockManager locks() {
    return locks;
  }

  @Override
  public @Nullable LockManager lastingLocks() {
    return lastingLocks;
  }

  void storageCleared() {
    if (locks != null) {
      locks.storageCleared();
    }
  }

  @Override
  public @Nullable FileSystem files() {
    return files;
  }

  @Override
  public Channels channels() {
    return channels;
  }

  @Override
  public Records records() {
    return records;
  }

  @Override
  public RecordStores stores() {
    return new EmulatedStores(context, values, origin.indexedDb());
  }

  @Override
  public Promise<Void> eraseRecords(boolean thoroughly) {
    return records.erase();
  }

  @Override
  public Lifecycle lifecycle() {
    return this;
  }

  @Override
  public boolean isPage() {
    return parent == null;
  }

  @Override
  public Port parent() {
    if (parent == null) {
      throw new IllegalStateException("A page has no parent.");
    }
    return parent;
  }

  @Override
  public String contextId() {
    return id;
  }

  @Override
  public String randomId() {
    return world.randomId();
  }

  @Override
  public double random() {
    return world.random().nextDouble();
  }

  @Override
  public void report(Throwable error) {
    world.trace().add(context, Trace.Kind.ERROR, "reports " + PlatformException.describe(error));
    origin.reported.add(error);
  }

  @Override
  public void warn(String text) {
    world.trace().add(context, Trace.Kind.ERROR, "warns: " + text);
  }

  @Override
  public double now() {
    return world.scheduler().now() - startedAt;
  }

  @Override
  public double wallTime() {
    return world.wallTime();
  }

  @Override
  public Subscription after(double delay, Runnable task) {
    if (delay == Double.POSITIVE_INFINITY) {
      return Subscription.NONE;
    }
    // Rounding must not let a timer find that its own deadline is still ahead.
    return context.setTimer(delay + 1e-6, task);
  }

  @Override
  public void microtask(Runnable task) {
    context.microtask(task);
  }

  @Override
  public void nextTask(Runnable task) {
    tasks.post(task);
  }

  @Override
  public Subscription listen(Consumer<Event> listener) {
    Subscription added = listeners.add(listener);
    boolean[] cancelled = {false};
    lifecycleListeners++;
    return () -> {
      lifecycleListeners -= cancelled[0] ? 0 : 1;
      cancelled[0] = true;
      added.cancel();
    };
  }

  @Override
  public boolean isVisible() {
    return isPage() && context.tab().isVisible();
  }

  @Override
  public boolean warnsOfFreezing() {
    return isPage() && world.profile() == Profile.CHROMIUM;
  }

  @Override
  public Subscription keepOutOfCache() {
    return isPage() ? context.tab().keepOutOfCache() : Subscription.NONE;
  }
}
