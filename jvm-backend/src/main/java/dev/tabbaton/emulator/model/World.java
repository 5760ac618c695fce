package dev.tabbaton.emulator.model;

import dev.tabbaton.platform.PlatformException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One origin in one browser profile. It has no static state, and belongs to one thread. */
public final class World {
  /** The wall clock at virtual time zero: the start of 2030. */
  private static final double EPOCH = 1_893_456_000_000.0;

  final List<Context> contexts = new ArrayList<>();
  final List<Trap> traps = new ArrayList<>();
  int networkProcess;
  private final Profile profile;
  private final SplittableRandom random;
  private final SplittableRandom ids;
  private final Scheduler scheduler;
  private final Trace trace;
  private final LockTable locks;
  private final Disk disk;
  private final Broadcasts broadcasts;
  private final Lane storageLane;
  private final List<BrowserTab> tabs = new ArrayList<>();
  private final Map<String, Context> sharedWorkers = new LinkedHashMap<>();
  private final Map<String, Long> counters = new TreeMap<>();
  private final List<Runnable> onCleared = new ArrayList<>();
  private final List<Runnable> onPowerLoss = new ArrayList<>();
  private double clockOffset = EPOCH;
  private double messageDelay;
  private double clearedAt = Double.NEGATIVE_INFINITY;
  private boolean webLocks = true;
  private boolean opfs = true;
  private boolean sharedWorker = true;
  private boolean promiseIntegration;

  public World(long seed, Profile profile) {
    this.profile = profile;
    promiseIntegration = profile != Profile.WEBKIT;
    SplittableRandom root = new SplittableRandom(seed);
    random = root.split();
    ids = root.split();
    scheduler = new Scheduler(root.split());
    trace = new Trace(scheduler);
    storageLane = scheduler.newLane();
    locks = new LockTable(this, scheduler.newLane());
    disk = new Disk(this);
    broadcasts = new Broadcasts();
  }

  public Profile profile() {
    return profile;
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Trace trace() {
    return trace;
  }

  public LockTable locks() {
    return locks;
  }

  public Disk disk() {
    return disk;
  }

  public Broadcasts broadcasts() {
    return broadcasts;
  }

  public SplittableRandom random() {
    return random;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  public String randomId() {
    return Long.toString(ids.nextLong() >>> 2 | 1L << 62, 36);
  }

  public double wallTime() {
    return Math.floor(clockOffset + scheduler.now());
  }

  /** Sets the user's clock forward, or back. */
  public void shiftWallClock(double milliseconds) {
    trace.add(null, Trace.Kind.FAULT, "the clock is moved by " + (long) milliseconds + " ms");
    clockOffset += milliseconds;
  }

  /** Holds each message up for as much as this, while locks are as fast as ever. */
  public void delayMessages(double milliseconds) {
    trace.add(null, Trace.Kind.FAULT, "messages are " + (milliseconds > 0 ? "slow" : "fast again"));
    messageDelay = milliseconds;
  }

  double messageLatency() {
    return scheduler.latency() + (messageDelay > 0 ? random.nextDouble(messageDelay) : 0);
  }

  public boolean hasWebLocks() {
    return webLocks;
  }

  public boolean hasOpfs() {
    return opfs;
  }

  public boolean hasSharedWorker() {
    return sharedWorker;
  }

  /** An insecure context: no Web Locks and no OPFS. */
  public void removeWebLocks() {
    trace.add(null, Trace.Kind.FAULT, "there are no Web Locks");
    webLocks = false;
    opfs = false;
  }

  /** Whether a statement of SQLite's can pause, as JavaScript Promise Integration lets it. */
  public boolean hasPromiseIntegration() {
    return promiseIntegration;
  }

  public void setPromiseIntegration(boolean present) {
    promiseIntegration = present;
  }

  public void removeOpfs() {
    opfs = false;
  }

  /** Gives OPFS back, to the pages and workers that start from now on. */
  public void restoreOpfs() {
    opfs = webLocks;
  }

  public void removeSharedWorker() {
    sharedWorker = false;
  }

  /** Opens a tab. {@code loader} runs as the first task of each page that the tab loads. */
  public BrowserTab open(Consumer<Context> loader) {
    BrowserTab tab = newTab(loader);
    tab.start();
    return tab;
  }

  /**
   * Loads a page unseen, as Chromium does for speculation rules. Its timers and records work, and
   * its locks, workers, files and broadcasts wait for {@link BrowserTab#activate}.
   */
  public BrowserTab prerender(Consumer<Context> loader) {
    BrowserTab tab = newTab(loader);
    tab.prerender();
    return tab;
  }

  /** Every tab there has been. */
  public List<BrowserTab> tabs() {
    return List.copyOf(tabs);
  }

  /** The live contexts, oldest first. */
  public List<Context> contexts() {
    return List.copyOf(contexts);
  }

  /** The live shared worker of this name. If there is none, {@code onStart} gets a new one. */
  public Context sharedWorker(String name, Context page, Consumer<Context> onStart) {
    Context worker = sharedWorkers.get(name);
    if (worker == null || !worker.isAlive()) {
      worker = new Context(this, Context.Kind.SHARED_WORKER, page.tab(), "shared worker");
      sharedWorkers.put(name, worker);
      onStart.accept(worker);
    }
    return worker;
  }

  public void killSharedWorkers() {
    trace.add(null, Trace.Kind.FAULT, "the shared workers die");
    sharedWorkers.values().forEach(Context::crash);
  }

  /** Every {@code MessagePort} that there is now delivers nothing more, with no sign. */
  public void silencePorts() {
    trace.add(null, Trace.Kind.FAULT, "the ports go silent");
    networkProcess++;
  }

  /**
   * As in WebKit: ports go silent, shared workers die and handles close. Locks and broadcasts go
   * on.
   */
  public void killNetworkProcess() {
    silencePorts();
    killSharedWorkers();
    if (!disk.handles.isEmpty()) {
      count("handles close with an I/O error");
    }
    disk.releaseGhosts();
  }

  /** Does {@code work} in the browser, in call order, and then answers in a task of the caller. */
  public <T extends @Nullable Object> void storageCall(
      Context caller, Supplier<T> work, Consumer<T> onValue, Consumer<PlatformException> onError) {
    if (!caller.stopIfDead()) {
      return;
    }
    Runnable call =
        () -> {
          try {
            if (caller.isAlive()) {
              T value = work.get();
              caller.storageLane.post(() -> onValue.accept(value));
            }
          } catch (PlatformException e) {
            caller.storageLane.post(() -> onError.accept(e));
          }
        };
    caller.onceActivated(() -> storageLane.post(call));
  }

  /** For stores kept outside {@link Disk}. Every context is dead by then. */
  public void onPowerLoss(Runnable listener) {
    onPowerLoss.add(listener);
  }

  /** For stores kept outside {@link Disk}. */
  public void onStorageCleared(Runnable listener) {
    onCleared.add(listener);
  }

  /**
   * As {@code Clear-Site-Data} does: files and records go, and tabs stay. In Chromium, contexts
   * that have not used locks yet get new ones.
   */
  public void clearStorage() {
    trace.add(null, Trace.Kind.FAULT, "site data is cleared");
    clearedAt = scheduler.now();
    disk.clear();
    locks.storageCleared();
    onCleared.forEach(Runnable::run);
  }

  /** When site data was last cleared, or minus infinity. */
  public double clearedAt() {
    return clearedAt;
  }

  /** Every tab crashes. What was written stays, flushed or not. */
  public void killBrowser() {
    trace.add(null, Trace.Kind.FAULT, "the browser is killed");
    contexts().forEach(Context::crash);
    disk.releaseGhosts();
  }

  /** Every tab crashes, and each write since its file's last flush is kept, dropped or torn. */
  public void powerLoss() {
    trace.add(null, Trace.Kind.FAULT, "the power fails");
    contexts().forEach(Context::crash);
    disk.releaseGhosts();
    disk.losePower();
    onPowerLoss.forEach(Runnable::run);
  }

  public Trap at(Point point) {
    return new Trap(this, point);
  }

  /**
   * Springs any trap set here, and returns whether {@code context} may go on.
   *
   * @throws Killed if it is dead and its task is running
   */
  public boolean reach(Point point, Context context, String subject, @Nullable Object payload) {
    if (!traps.isEmpty() && context.isAlive()) {
      Trap.Hit hit = new Trap.Hit(point, context, subject, payload);
      List.copyOf(traps).forEach(trap -> trap.reach(hit));
    }
    return context.stopIfDead();
  }

  /** Counts a rare path, to show that a run reached it. */
  public void count(String path) {
    counters.merge(path, 1L, Long::sum);
  }

  public Map<String, Long> counters() {
    return Collections.unmodifiableMap(counters);
  }

  /** Fails the run: nothing caught what a task threw. */
  public void uncaught(Context context, Throwable error) {
    trace.add(context, Trace.Kind.ERROR, "throws " + error);
    throw new AssertionError("Uncaught in " + context + ": " + error, error);
  }

  BrowserTab newTab(Consumer<Context> loader) {
    int n = tabs.size();
    String name = "tab " + (char) ('A' + n % 26) + (n < 26 ? "" : String.valueOf(n / 26 + 1));
    BrowserTab tab = new BrowserTab(this, name, loader);
    tabs.add(tab);
    return tab;
  }

  void crashed(BrowserTab tab) {
    for (Context worker : sharedWorkers.values()) {
      if (profile == Profile.CHROMIUM && worker.tab() == tab) {
        worker.crash();
      }
    }
  }
}
