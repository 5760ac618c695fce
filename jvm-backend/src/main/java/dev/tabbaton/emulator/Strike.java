package dev.tabbaton.emulator;

import static java.util.stream.Collectors.toList;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Disk;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.emulator.model.World;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One fault, about to be done to an origin. */
final class Strike {
  private final World world;
  private final SplittableRandom random;

  Strike(World world, SplittableRandom random) {
    this.world = world;
    this.random = random;
  }

  /** Does it, to {@code tab} if it concerns a tab. Returns what undoes it, or null if it cannot. */
  @Nullable Runnable apply(Fault fault, BrowserTab tab) {
    Disk disk = world.disk();
    Runnable restore = () -> restore(tab);
    Runnable permanent = () -> {};
    boolean active = tab.isActive();
    boolean working = active && !tab.workers().isEmpty();
    return switch (fault) {
      case CLOSE -> when(!tab.isClosed(), tab::close, tab::reopen);
      case CRASH -> when(tab.page().isAlive(), tab::crash, restore);
      case RELOAD -> when(active, tab::reload, permanent);
      case DUPLICATE -> when(active, tab::duplicate, permanent);
      case HIDE -> when(active, random.nextBoolean() ? tab::hide : tab::hideForLong, restore);
      case FREEZE -> when(active, tab::freeze, restore);
      case SUSPEND -> when(active, tab::suspend, restore);
      case BACK_FORWARD_CACHE ->
          when(
              active, random.nextInt(4) > 0 ? tab::navigateAway : tab::navigateAwayCached, restore);
      case WORKER_DEATH -> when(working, tab::killWorkers, permanent);
      case WORKER_HANG -> when(working, () -> tab.workers().forEach(Context::spin), permanent);
      case GHOST_HANDLES ->
          when(active && hasFiles(tab), () -> haunt(tab), () -> disk.setGhostTime(null));
      case SLOW_MESSAGES ->
          when(true, () -> world.delayMessages(200), () -> world.delayMessages(0));
      case STALLED_LOCK_QUEUE -> stall();
      case QUOTA ->
          when(
              true,
              () -> disk.setQuota(disk.usage() + random.nextInt(20_000)),
              () -> disk.setQuota(Disk.LARGEST_QUOTA));
      case SHORT_WRITES ->
          when(
              hasFiles(tab),
              () -> disk.shortenWrites(1 + random.nextInt(3)),
              () -> disk.shortenWrites(0));
      case CLEARED_STORAGE -> when(true, world::clearStorage, permanent);
      case NO_WEB_LOCKS -> null;
      case NO_SHARED_WORKER -> when(true, this::endSharedWorkers, permanent);
      case POWER_LOSS -> when(true, world::powerLoss, () -> world.tabs().forEach(Strike::restore));
      case IO_ERROR ->
          when(active && hasFiles(tab), () -> breakIo(tab), () -> disk.failOperations(0, 0));
      case FULL_DISK ->
          when(
              true,
              () ->
                  disk.setQuota(
                      random.nextBoolean() ? disk.usage() : random.nextLong(disk.usage() + 1)),
              () -> disk.setQuota(Disk.LARGEST_QUOTA));
      case CLOCK_JUMP -> jumpClock();
      case SWITCH -> active ? switchTabs() : null;
      case SILENT_PORTS ->
          when(
              world.profile() == Profile.WEBKIT,
              random.nextBoolean() ? world::silencePorts : world::killNetworkProcess,
              permanent);
    };
  }

  /** Tabs that hold a file or a lock are picked more often, since others depend on them. */
  @Nullable BrowserTab pickTab() {
    List<BrowserTab> open = world.tabs().stream().filter(tab -> !tab.isClosed()).toList();
    List<BrowserTab> keyTabs =
        open.stream().filter(random.nextInt(4) > 0 ? this::hasFiles : this::holdsLock).toList();
    List<BrowserTab> from = keyTabs.isEmpty() || random.nextInt(3) == 0 ? open : keyTabs;
    return from.isEmpty() ? null : from.get(random.nextInt(from.size()));
  }

  private static void restore(BrowserTab tab) {
    tab.back();
    if (!tab.page().isAlive()) {
      tab.reload();
    }
    tab.show();
  }

  private void haunt(BrowserTab tab) {
    double longest = world.profile() == Profile.CHROMIUM ? 2025 : 60;
    world.disk().setGhostTime(path -> random.nextBoolean() ? random.nextDouble(longest) : 0);
    tab.reload();
  }

  private void breakIo(BrowserTab tab) {
    if (random.nextInt(8) == 0) {
      world.disk().killHandles(() -> tab);
      return;
    }
    world.disk().failOperations(random.nextInt(20), random.nextInt(4) == 0 ? 3 : 1);
    if (random.nextBoolean()) {
      tab.reload();
    }
  }

  private Runnable switchTabs() {
    Set<BrowserTab> hidden = new LinkedHashSet<>();
    List<Subscription> switches = new ArrayList<>();
    Runnable once =
        () -> {
          List<BrowserTab> tabs =
              world.tabs().stream()
                  .filter(tab -> tab.isActive() || hidden.contains(tab))
                  .collect(toList());
          if (!tabs.isEmpty()) {
            BrowserTab front = tabs.remove(random.nextInt(tabs.size()));
            tabs.forEach(BrowserTab::hide);
            hidden.addAll(tabs);
            front.show();
          }
        };
    once.run();
    double at = 0;
    for (int i = random.nextInt(10); i > 0; i--) {
      at += Math.pow(3_000, random.nextDouble());
      switches.add(world.scheduler().after(at, once));
    }
    return () -> {
      switches.forEach(Subscription::cancel);
      hidden.forEach(BrowserTab::show);
    };
  }

  private Runnable jumpClock() {
    double jump = Math.rint(random.nextDouble(-10, 10) * 86_400_000);
    boolean corrected = random.nextBoolean();
    world.shiftWallClock(jump);
    return () -> world.shiftWallClock(corrected ? -jump : 0);
  }

  private @Nullable Runnable stall() {
    List<LockTable.Claim> waiters =
        world.locks().claims().stream().filter(claim -> !claim.isHeld()).toList();
    if (waiters.isEmpty() || world.profile() != Profile.CHROMIUM) {
      return null;
    }
    String name = waiters.get(random.nextInt(waiters.size())).name();
    world.locks().stall(name);
    return () -> world.locks().unstall(name);
  }

  private void endSharedWorkers() {
    if (random.nextBoolean()) {
      world.removeSharedWorker();
    }
    world.killSharedWorkers();
  }

  private boolean hasFiles(BrowserTab tab) {
    return world.disk().handles().stream()
            .anyMatch(handle -> handle.context().tab() == tab && handle.context().isAlive())
        || world.disk().hasStoreOpen(tab);
  }

  private boolean holdsLock(BrowserTab tab) {
    return world.locks().claims().stream().anyMatch(c -> c.isHeld() && c.context().tab() == tab);
  }

  private static @Nullable Runnable when(boolean possible, Runnable strike, Runnable undo) {
    if (!possible) {
      return null;
    }
    strike.run();
    return undo;
  }
}
