package dev.tabbaton.emulator;

import static java.util.Objects.requireNonNull;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.internal.IndexedDb;
import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Disk;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An emulated origin. Nothing happens in it until a test lets time pass, and then the seed makes
 * every choice. What a task throws and nothing catches fails the test.
 */
public final class Origin implements AutoCloseable {
  /** How long, in virtual milliseconds, a test waits before it calls something stuck. */
  public static final double PATIENCE = 600_000;

  final List<EmulatedPlatform> platforms = new ArrayList<>();
  final Map<BrowserTab, EmulatedPlatform> pages = new HashMap<>();
  final List<Throwable> reported = new ArrayList<>();
  private final Map<BrowserTab, EmulatedTab> tabs = new HashMap<>();
  private final List<Runnable> onClose = new ArrayList<>();
  private final IndexedDb indexedDb;
  private final long seed;
  private final World world;
  private final SplittableRandom random;
  private final Faults faults;
  private EmulatedChannels.@Nullable Broker broker;

  public Origin(long seed) {
    this(seed, Profile.CHROMIUM);
  }

  public Origin(long seed, Profile profile) {
    this(seed, profile, 0, Set.of());
  }

  /** The seed's workload and faults, less the {@code skipped} ones, on one of many schedules. */
  Origin(long seed, Profile profile, int schedule, Set<Integer> skipped) {
    this.seed = seed;
    world = new World(seed + ((long) schedule << 40), profile);
    random = new SplittableRandom(~seed);
    faults = new Faults(world, random.split(), skipped);
    indexedDb = new IndexedDb(world);
    world.onStorageCleared(() -> platforms.forEach(EmulatedPlatform::storageCleared));
  }

  /** Starts dedicated workers of {@code page} that run {@code script}. */
  public static Worker.Factory worker(Platform page, Consumer<Platform> script) {
    return () -> new EmulatedWorker((EmulatedPlatform) page, script);
  }

  /** Starts workers whose script is not found. */
  public static Worker.Factory missingWorker(Platform page) {
    return () -> new EmulatedWorker((EmulatedPlatform) page, null);
  }

  /** The context behind some ports, to {@code crash}, {@code spin} or {@code spend} time in. */
  public static Context contextOf(Platform platform) {
    return ((EmulatedPlatform) platform).context;
  }

  /** Stands for a JavaScript function: a value that cannot be cloned. */
  public static Value uncloneable() {
    return new JavaValue(Value.Kind.OTHER, "() => {}");
  }

  public long seed() {
    return seed;
  }

  /** The browser underneath, with the faults that strike the whole origin. */
  public World world() {
    return world;
  }

  /** For a test's own choices. Drawing from it does not disturb the schedule. */
  public SplittableRandom random() {
    return random;
  }

  public Faults faults() {
    return faults;
  }

  public Disk disk() {
    return world.disk();
  }

  /** Opens a tab with no page script. */
  public EmulatedTab open() {
    return open(platform -> {});
  }

  /** Opens a tab and runs {@code script} in it, now and whenever it is reloaded or duplicated. */
  public EmulatedTab open(Consumer<Platform> script) {
    return tabOf(world.open(loader(script)));
  }

  /** As {@link #open}, but unseen until {@link EmulatedTab#activate}. */
  public EmulatedTab prerender(Consumer<Platform> script) {
    return tabOf(world.prerender(loader(script)));
  }

  private Consumer<Context> loader(Consumer<Platform> script) {
    return page -> {
      EmulatedPlatform platform = new EmulatedPlatform(this, page, null);
      pages.put(page.tab(), platform);
      script.accept(platform);
    };
  }

  /** The tabs with Java pages that have not been closed. */
  public List<EmulatedTab> tabs() {
    return world.tabs().stream()
        .filter(tab -> !tab.isClosed() && pages.containsKey(tab))
        .map(this::tabOf)
        .toList();
  }

  /** The tab that a page or worker is in. */
  public EmulatedTab tabOf(Platform platform) {
    return tabOf(contextOf(platform).tab());
  }

  /** Virtual milliseconds since the start. */
  public double now() {
    return world.scheduler().now();
  }

  public void runFor(double milliseconds) {
    world.scheduler().runFor(milliseconds);
  }

  /** Fails, saying who waits for whom, if {@code condition} is not met within {@link #PATIENCE}. */
  public void runUntil(BooleanSupplier condition) {
    runUntil(condition, PATIENCE);
  }

  public void runUntil(BooleanSupplier condition, double limit) {
    if (!world.scheduler().runUntil(condition, limit)) {
      throw new AssertionError(
          "Still waiting after " + (long) limit + " ms of virtual time." + Waits.in(world));
    }
  }

  /** Runs until {@code promise} settles, and returns its value or throws its error. */
  public <T extends @Nullable Object> T await(Promise<T> promise) {
    runUntil(promise::isSettled);
    List<T> result = new ArrayList<>();
    promise.listen(
        result::add,
        error -> {
          throw error instanceof RuntimeException e ? e : new IllegalStateException(error);
        });
    return result.get(0);
  }

  /** Runs until {@code promise} rejects, and returns the error. Fails if it resolves. */
  public Throwable awaitError(Promise<?> promise) {
    runUntil(promise::isSettled);
    List<Throwable> result = new ArrayList<>();
    promise.listen(
        value -> {
          throw new AssertionError("Expected a rejection, but it resolved with " + value);
        },
        result::add);
    return result.get(0);
  }

  /** Runs {@code action} later, outside any tab, even while a worker is in a long task. */
  public Subscription after(double delay, Runnable action) {
    return world.scheduler().after(delay, action);
  }

  /** Begins a trap, which acts at an exact point. */
  public Trap at(Point point) {
    return world.at(point);
  }

  /** Adds a line to the trace, in the lane of whichever context is running. */
  public void note(String text) {
    world.trace().add(world.scheduler().current(), Trace.Kind.NOTE, text);
  }

  public Trace trace() {
    return world.trace();
  }

  /** What was given to {@link Platform#report}. */
  public List<Throwable> reported() {
    return List.copyOf(reported);
  }

  /** Releases take a moment to arrive, so run for a little first. */
  public Census census() {
    int workers = 0;
    int channels = 0;
    int timers = 0;
    int listeners = 0;
    for (EmulatedPlatform platform : platforms) {
      workers += platform.isPage() ? 0 : 1;
      channels += platform.openChannels;
      timers += platform.context.timers();
      listeners += platform.lifecycleListeners;
      listeners += platform.isPage() ? platform.context.tab().cacheBlockers() : 0;
    }
    int locks = world.locks().claims().size();
    return new Census(locks, workers, channels, timers, listeners, disk().handles().size());
  }

  /** Lets releases arrive, then fails if a lock or handle is left, and says who took it. */
  public void assertNoLeaks() {
    runFor(100);
    String held = Waits.held(world);
    if (!held.isEmpty()) {
      throw new AssertionError("Leaked:" + held);
    }
  }

  /** Ends every context, which frees the memory of their SQLite connections. */
  @Override
  public void close() {
    world.trace().setOn(false);
    world.contexts().forEach(Context::kill);
    onClose.forEach(Runnable::run);
  }

  /** Runs {@code action} when this is closed, as it is at the end of each seed. */
  public void onClose(Runnable action) {
    onClose.add(action);
  }

  /**
   * @hidden It is public for the emulated browser.
   */
  public IndexedDb indexedDb() {
    return indexedDb;
  }

  EmulatedTab tabOf(BrowserTab tab) {
    return tabs.computeIfAbsent(tab, key -> new EmulatedTab(this, key));
  }

  EmulatedChannels.Broker broker(Context page) {
    world.sharedWorker("broker", page, started -> broker = new EmulatedChannels.Broker(started));
    return requireNonNull(broker);
  }
}
