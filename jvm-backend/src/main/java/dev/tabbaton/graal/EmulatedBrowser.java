package dev.tabbaton.graal;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.World;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A browser with no browser: each tab and worker is a GraalJS context on one emulated origin. Time
 * is virtual and moves only inside this class's calls and its tabs'. The same seed gives the same
 * run. It belongs to one thread.
 */
public final class EmulatedBrowser implements Browser {
  private final World world;
  private final Server server;
  private final Watchdog watchdog;
  private final Site secure;
  private final Site insecure;
  private final List<ScriptTab> tabs = new ArrayList<>();

  private EmulatedBrowser(Path folder, long seed, Profile profile) {
    world = new World(seed, profile);
    server = new Server(folder);
    watchdog = new Watchdog();
    secure = site(Server.SECURE);
    insecure = site(Server.INSECURE);
  }

  /** Serves {@code folder} as one origin, and behaves as Chromium does where browsers differ. */
  public static EmulatedBrowser serving(Path folder, long seed) {
    return serving(folder, seed, Profile.CHROMIUM);
  }

  public static EmulatedBrowser serving(Path folder, long seed, Profile profile) {
    try {
      Class.forName("org.graalvm.polyglot.Engine");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "EmulatedBrowser needs GraalVM. Add the dependency dev.tabbaton:tab-baton-graalvm, of type pom.",
          e);
    }
    return new EmulatedBrowser(folder, seed, profile);
  }

  /**
   * Lets {@code handler} answer, in place of the folder, each request whose address starts with
   * {@code prefix}: a path such as {@code /api/}, or a URL of another origin. The longest one wins.
   */
  public EmulatedBrowser route(String prefix, FetchHandler handler) {
    server.route(prefix, handler);
    return this;
  }

  /** Fails the test when one task runs for this long in real time. At first it is a minute. */
  public EmulatedBrowser limitTasksTo(Duration time) {
    watchdog.setLimit(time);
    return this;
  }

  /** The origin under the tabs, with its faults, traps, files and trace. */
  public World world() {
    return world;
  }

  @Override
  public ScriptTab open(String path) {
    return open(secure, path, world::open);
  }

  /** As {@link #open}, but as Chromium prerenders a page: unseen until the tab's {@code show}. */
  public ScriptTab prerender(String path) {
    return open(secure, path, world::prerender);
  }

  @Override
  public ScriptTab openInsecure(String path) {
    return open(insecure, path, world::open);
  }

  @Override
  public void restart() {
    tabs.forEach(tab -> tab.end("was lost in a restart"));
    world.killBrowser();
  }

  /** As {@link #restart}, and each write since its file's last flush is kept, dropped or torn. */
  public void powerLoss() {
    tabs.forEach(tab -> tab.end("was lost with the power"));
    world.powerLoss();
  }

  @Override
  public void setQuota(long bytes) {
    world.disk().setQuota(bytes);
  }

  @Override
  public void clearStorage() {
    world.clearStorage();
  }

  @Override
  public void advance(Duration time) {
    world.scheduler().runFor(time.toNanos() / 1e6);
  }

  @Override
  public Duration elapsed() {
    return Duration.ofNanos(Math.round(world.scheduler().now() * 1e6));
  }

  /** A failure shows the tab's console, where an uncaught error often explains it. */
  @Override
  public void waitFor(Tab tab, String expression) {
    try {
      Browser.super.waitFor(tab, expression);
    } catch (AssertionError e) {
      if (tab instanceof ScriptTab own) {
        throw new AssertionError(
            e.getMessage() + "\nThe console of " + own + ": " + own.console(), e);
      }
      throw e;
    }
  }

  @Override
  public void close() {
    tabs.forEach(tab -> tab.end("was closed with its browser"));
    world.contexts().forEach(Context::kill);
    watchdog.close();
  }

  Site site(String origin) {
    return new Site(origin, world, server, watchdog);
  }

  ScriptTab adopt(BrowserTab tab, Pages pages) {
    ScriptTab adopted = new ScriptTab(this, tab, pages);
    tabs.add(adopted);
    adopted.awaitLoad();
    return adopted;
  }

  private ScriptTab open(Site site, String path, Function<Consumer<Context>, BrowserTab> opener) {
    if (watchdog.isClosed()) {
      throw new IllegalStateException("The browser is closed.");
    }
    String url = Urls.resolve(site.origin + "/", path);
    if (!url.startsWith(site.origin + "/") || url.matches("[^?#]*(/|\\.html?)([?#].*)?")) {
      throw new UnsupportedOperationException(
          "\""
              + path
              + "\" is not an ES module of the served folder. HTML pages and other sites are not emulated.");
    }
    Pages pages = new Pages(site, url, true);
    return adopt(opener.apply(pages::load), pages);
  }
}
