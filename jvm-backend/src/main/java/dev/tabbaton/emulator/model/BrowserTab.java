package dev.tabbaton.emulator.model;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Lifecycle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A tab, and what a user or the browser can do to it. It shows one page context at a time. */
public final class BrowserTab {
  /** Hears the page's events, inside a task of the page. */
  @FunctionalInterface
  public interface Listener {
    /** {@code persisted} is that of {@code pagehide} and {@code pageshow}. */
    void on(Lifecycle.Event event, boolean persisted);
  }

  private static final double INTENSIVE_THROTTLING_AFTER = 300_000;

  /** WebKit stops a hidden tab between these times: promptly on a phone, and late on a desktop. */
  private static final double EARLIEST_SUSPENSION = 1_500;

  private static final double LATEST_SUSPENSION = 240_000;

  int workersStarted;
  private final World world;
  private final String name;
  private final Consumer<Context> loader;
  private final Map<String, String> sessionStorage = new LinkedHashMap<>();
  private Listener listener = (event, persisted) -> {};
  private Context page;
  private String address = "";
  private @Nullable BrowserTab reopened;

  /** What its page has asked for, and gets once it is shown. Null unless it is prerendering. */
  private @Nullable List<Runnable> deferred;

  private Subscription suspension = Subscription.NONE;
  private int cacheBlockers;
  private boolean visible = true;
  private boolean away;
  private boolean unwarned;
  private boolean closed;
  private double hiddenAt;
  private double changedAt;

  BrowserTab(World world, String name, Consumer<Context> loader) {
    this.world = world;
    this.name = name;
    this.loader = loader;
    this.page = new Context(world, Context.Kind.PAGE, this, name);
  }

  /** The latest page, which may be dead. */
  public Context page() {
    return page;
  }

  /** The live dedicated workers of the latest page, oldest first. */
  public List<Context> workers() {
    return List.copyOf(page.workers);
  }

  public Map<String, String> sessionStorage() {
    return sessionStorage;
  }

  /** What a reload, a duplicate or a reopening loads. Only a tab of scripts has one. */
  public String address() {
    return address;
  }

  public void setAddress(String url) {
    address = url;
  }

  /** The tab that {@link #reopen} last opened in this one's place. */
  public @Nullable BrowserTab reopened() {
    return reopened;
  }

  /** Sets the one listener of the current page. */
  public void listen(Listener pageListener) {
    listener = pageListener;
  }

  /** As an {@code unload} listener does, for the current page. */
  public Subscription keepOutOfCache() {
    Context asker = page;
    boolean[] cancelled = {false};
    cacheBlockers++;
    return () -> {
      if (!cancelled[0] && asker == page) {
        cacheBlockers--;
      }
      cancelled[0] = true;
    };
  }

  public int cacheBlockers() {
    return cacheBlockers;
  }

  public boolean isVisible() {
    return visible;
  }

  public boolean isPrerendering() {
    return deferred != null;
  }

  /** Runs {@code action} now, or when the prerendered page is activated. */
  public void onceActivated(Runnable action) {
    if (deferred == null) {
      action.run();
    } else {
      deferred.add(action);
    }
  }

  /** Shows a prerendered page, as following a link to it does. */
  public void activate() {
    betweenTasks(
        () -> {
          List<Runnable> waiting = deferred;
          if (waiting != null && page.isAlive()) {
            setVisible(true, "is activated");
            deferred = null;
            page.setSuspended(false);
            waiting.forEach(page::run);
          }
        });
  }

  public boolean isClosed() {
    return closed;
  }

  public boolean isAway() {
    return away;
  }

  public boolean isCached() {
    return away && page.isAlive();
  }

  /** Since when its page has been visible and running. Infinity if it is not. */
  public double awakeSince() {
    return visible && isActive() ? changedAt : Double.POSITIVE_INFINITY;
  }

  /** When its page last loaded, was hidden or shown, stopped or went on. */
  public double changedAt() {
    return changedAt;
  }

  /** Alive, and neither frozen nor cached. */
  public boolean isActive() {
    return page.isAlive() && !page.suspended;
  }

  public BrowserTab duplicate() {
    BrowserTab copy = world.newTab(loader);
    world.trace().add(page, Trace.Kind.FAULT, "is duplicated as " + copy);
    copy.sessionStorage.putAll(sessionStorage);
    copy.address = address;
    copy.start();
    return copy;
  }

  /** Opens the same page in a new tab, with a new sessionStorage. */
  public BrowserTab reopen() {
    reopened = world.newTab(loader);
    reopened.address = address;
    reopened.start();
    return reopened;
  }

  public void killWorkers() {
    for (Context worker : workers()) {
      world.trace().add(worker, Trace.Kind.FAULT, "dies without a sign");
      worker.crash();
    }
  }

  public void close() {
    betweenTasks(
        () -> {
          fault("is closed");
          closed = true;
          unload();
        });
  }

  /** The tab stays, and can be reloaded. */
  public void crash() {
    fault("crashes");
    page.crash();
    world.crashed(this);
  }

  public void reload() {
    betweenTasks(
        () -> {
          fault("is reloaded");
          unload();
          load();
        });
  }

  /** Loads another address of the origin, as the page itself has asked. */
  public void navigate(String url) {
    Context asker = page;
    betweenTasks(
        () -> {
          if (asker.isAlive()) {
            world.trace().add(page, Trace.Kind.LIFE, "goes to " + url);
            changedAt = world.scheduler().now();
            unload();
            address = url;
            load();
          }
        });
  }

  /** WebKit then suspends it, at a time that the seed picks. */
  public void hide() {
    betweenTasks(
        () -> {
          if (visible && isActive() && world.profile() == Profile.WEBKIT) {
            double spread =
                Math.pow(LATEST_SUSPENSION / EARLIEST_SUSPENSION, world.random().nextDouble());
            suspension = world.scheduler().after(EARLIEST_SUSPENSION * spread, this::suspendHidden);
          }
          setVisible(false, "is hidden");
        });
  }

  private void suspendHidden() {
    if (isActive()) {
      world.count("a hidden tab is suspended");
      suspend();
    }
  }

  /** Hides the page as if five minutes ago, so that Chromium gives it one tick a minute. */
  public void hideForLong() {
    hide();
    hiddenAt = world.scheduler().now() - INTENSIVE_THROTTLING_AFTER;
  }

  /** Also resumes a frozen page, and activates a prerendered one. */
  public void show() {
    resume();
    activate();
    betweenTasks(
        () -> {
          suspension.cancel();
          setVisible(true, "is shown");
        });
  }

  /** Hides the page, and stops it and its workers. Only Chromium tells the page first. */
  public void freeze() {
    hide();
    betweenTasks(
        () -> {
          if (isActive()) {
            fault("is frozen");
            fireInChromium(Lifecycle.Event.FREEZE);
            page.setSuspended(true);
          }
        });
  }

  /** Stops the page and its workers with no event, as a debugger or a phone does. */
  public void suspend() {
    if (isActive()) {
      fault("is suspended without warning");
      unwarned = true;
      page.setSuspended(true);
    }
  }

  /** Undoes {@link #freeze} or {@link #suspend}. A hidden page stays hidden. */
  public void resume() {
    if (page.isAlive() && page.suspended && !away) {
      fault("resumes");
      page.setSuspended(false);
      if (!unwarned) {
        fireInChromium(Lifecycle.Event.RESUME);
      }
      unwarned = false;
    }
  }

  /** Goes to another site. The page enters the back/forward cache if the browser lets it. */
  public void navigateAway() {
    leave(false);
  }

  /** Goes to another site, and caches the page whatever it holds or has asked for. */
  public void navigateAwayCached() {
    leave(true);
  }

  /** Restores the cached page, or loads a new one if it was not cached or has been evicted. */
  public void back() {
    if (!away || closed) {
      return;
    }
    away = false;
    suspension.cancel();
    if (!page.isAlive()) {
      fault("goes back, and loads afresh");
      load();
      return;
    }
    fault("comes back from the back/forward cache");
    world.count("a page returns from the back/forward cache");
    page.setSuspended(false);
    fireInChromium(Lifecycle.Event.RESUME);
    visible = true;
    page.timers.release();
    fire(Lifecycle.Event.VISIBILITY_CHANGE, false);
    fire(Lifecycle.Event.PAGE_SHOW, true);
  }

  /** Discards the page if it is in the back/forward cache. */
  public void evict() {
    if (isCached()) {
      world.trace().add(page, Trace.Kind.LIFE, "is evicted from the back/forward cache");
      page.kill();
    }
  }

  void prerender() {
    deferred = new ArrayList<>();
    visible = false;
    hiddenAt = world.scheduler().now();
    start();
  }

  void start() {
    changedAt = world.scheduler().now();
    world.trace().add(page, Trace.Kind.LIFE, "loads");
    page.run(() -> loader.accept(page));
  }

  double untilNextTick() {
    double now = world.scheduler().now();
    boolean intensive =
        world.profile() == Profile.CHROMIUM && now - hiddenAt >= INTENSIVE_THROTTLING_AFTER;
    double period = intensive ? 60_000 : 1000;
    return period - now % period;
  }

  private void leave(boolean force) {
    resume();
    betweenTasks(
        () -> {
          if (!isActive()) {
            return;
          }
          boolean refused = world.profile() == Profile.FIREFOX && world.locks().isUsedBy(this);
          boolean cached =
              force || world.profile() == Profile.WEBKIT || (cacheBlockers == 0 && !refused);
          fault(cached ? "navigates away, into the back/forward cache" : "navigates away");
          if (cached) {
            fire(Lifecycle.Event.PAGE_HIDE, true);
            setVisible(false, null);
            fireInChromium(Lifecycle.Event.FREEZE);
            page.setSuspended(true);
            world.locks().cached(page);
          } else {
            unload();
          }
          away = true;
        });
  }

  private void load() {
    listener = (event, persisted) -> {};
    cacheBlockers = 0;
    deferred = null;
    suspension.cancel();
    away = false;
    unwarned = false;
    visible = true;
    page = new Context(world, Context.Kind.PAGE, this, name);
    start();
  }

  private void unload() {
    if (isActive()) {
      if (world.profile() == Profile.FIREFOX && world.chance(0.25)) {
        page.losesMessagesFrom = world.scheduler().now();
      }
      fire(Lifecycle.Event.PAGE_HIDE, false);
      setVisible(false, null);
    }
    page.kill();
  }

  private void setVisible(boolean value, @Nullable String verb) {
    if (visible != value && isActive()) {
      if (verb != null) {
        fault(verb);
      }
      visible = value;
      hiddenAt = world.scheduler().now();
      page.timers.release();
      fire(Lifecycle.Event.VISIBILITY_CHANGE, false);
    }
  }

  /** An event cannot interrupt the page's own task, so then it waits for that to end. */
  private void betweenTasks(Runnable action) {
    if (closed) {
      return;
    }
    if (page.isRunning()) {
      world.scheduler().after(0.01, () -> betweenTasks(action));
    } else {
      page.drainIfIdle();
      action.run();
    }
  }

  private void fireInChromium(Lifecycle.Event event) {
    if (world.profile() == Profile.CHROMIUM) {
      fire(event, false);
    }
  }

  private void fire(Lifecycle.Event event, boolean persisted) {
    page.run(() -> listener.on(event, persisted));
  }

  private void fault(String verb) {
    changedAt = world.scheduler().now();
    world.trace().add(page, Trace.Kind.FAULT, verb);
  }

  @Override
  public String toString() {
    return name;
  }
}
