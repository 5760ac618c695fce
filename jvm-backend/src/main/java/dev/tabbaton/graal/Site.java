package dev.tabbaton.graal;

import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the contexts of one origin share, beyond the locks, files and channels of the world. */
final class Site {
  final String origin;
  final World world;
  final Server server;
  final Watchdog watchdog;
  final Map<String, String> localStorage = new LinkedHashMap<>();
  final Map<String, IdbDatabase> databases = new TreeMap<>();
  final Map<Context, SharedScope> sharedWorkers = new HashMap<>();
  private final List<Realm> pages = new ArrayList<>();
  private final Map<BrowserTab, List<String>> consoles = new HashMap<>();

  Site(String origin, World world, Server server, Watchdog watchdog) {
    this.origin = origin;
    this.world = world;
    this.server = server;
    this.watchdog = watchdog;
    world.onStorageCleared(
        () -> {
          localStorage.clear();
          databases.values().forEach(IdbDatabase::clear);
        });
  }

  boolean isSecure() {
    return origin.equals(Server.SECURE);
  }

  /** The world has one space of channel names, which only the main origin uses as it is. */
  String qualify(String name) {
    return isSecure() ? name : origin + " " + name;
  }

  void addPage(Realm page) {
    pages.add(page);
    page.context.onDeath(() -> pages.remove(page));
  }

  List<Realm> pages() {
    return List.copyOf(pages);
  }

  List<String> consoleOf(BrowserTab tab) {
    return consoles.computeIfAbsent(tab, key -> new ArrayList<>());
  }
}
