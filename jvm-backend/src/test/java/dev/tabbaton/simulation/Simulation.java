package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Scenario;
import dev.tabbaton.emulator.Simulator;
import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.internal.util.ProbeLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The library under random calls and faults: at least 3 tabs, 50 calls and 2 faults a seed. A quiet
 * phase follows, in which every call must settle and new ones must succeed.
 */
public class Simulation implements Scenario {
  /** How long anything may take once the faults are over. */
  static final double QUIET = 180_000;

  /** After these alone, no tab's call may fail. Half of the seeds keep to them. */
  private static final List<Fault> EVERYDAY =
      List.of(
          Fault.CLOSE,
          Fault.CRASH,
          Fault.RELOAD,
          Fault.DUPLICATE,
          Fault.HIDE,
          Fault.FREEZE,
          Fault.BACK_FORWARD_CACHE,
          Fault.GHOST_HANDLES,
          Fault.SLOW_MESSAGES,
          Fault.NO_SHARED_WORKER,
          Fault.CLOCK_JUMP,
          Fault.SWITCH,
          Fault.SILENT_PORTS);

  /** The baton moves in good order under these, so not even a transaction may be cut short. */
  private static final List<Fault> ORDERLY = List.of(Fault.SWITCH, Fault.HIDE, Fault.DUPLICATE);

  static Simulator onAllProfiles(Scenario scenario) {
    return new Simulator(scenario, Profile.values());
  }

  @Override
  public void run(Origin origin) {
    new Round(origin).play(null);
  }

  /** The same faults on one workload, which has a database and a server to itself. */
  public static final class OfOutbox extends Simulation {
    @Override
    public void run(Origin origin) {
      new Round(origin).play(OutboxWorkload::new);
    }
  }

  /** The same faults on a database in IndexedDB. Half of the seeds have no OPFS. */
  public static final class InIndexedDb extends Simulation {
    @Override
    public void run(Origin origin) {
      boolean asked = origin.random().nextBoolean();
      if (!asked) {
        origin.world().removeOpfs();
      }
      new Round(origin)
          .play(referee -> new DatabaseWorkload(referee, asked ? "indexeddb" : "auto"));
    }
  }

  private static final class Round {
    private final Origin origin;
    private final Referee referee;
    private final SplittableRandom random;
    private final List<Workload<?>> workloads = new ArrayList<>();
    private int calls;
    private boolean needsFiles;

    Round(Origin origin) {
      this.origin = origin;
      referee = new Referee(origin);
      random = origin.random();
      calls = 50 + random.nextInt(15);
    }

    void play(Function<Referee, Workload<?>> only) {
      if (only == null) {
        pickWorkloads();
      } else {
        workloads.add(only.apply(referee));
        needsFiles = true;
        // Each call of an outbox leads to many of the database's.
        calls -= workloads.get(0) instanceof OutboxWorkload ? 30 : 0;
      }
      if (!needsFiles && random.nextInt(3) == 0) {
        origin.faults().inject(1, 0, Fault.NO_WEB_LOCKS);
      }
      origin.world().setPromiseIntegration(random.nextInt(3) > 0);
      origin.disk().setFlushTime(random.nextInt(3) * 2);
      origin.world().scheduler().setSlowHops(random.nextInt(3) * 0.03, 30);
      for (int tabs = 3 + random.nextInt(2); tabs > 0; tabs--) {
        origin.open(page -> workloads.forEach(workload -> workload.join(page)));
      }
      referee.watchStoppedTabs();
      faultPhase();
      quietPhase();
      closeAll();
    }

    private void pickWorkloads() {
      for (int count = random.nextInt(8) == 0 ? 2 : 1; count > 0; count--) {
        Workload<?> workload =
            switch (random.nextInt(10)) {
              case 0, 1, 2 -> new DatabaseWorkload(referee, "opfs");
              case 3, 4 -> new ServiceWorkload(referee);
              case 5, 6 -> new LockWorkload(referee);
              case 7, 8 -> new SyncWorkload(referee);
              default -> new UploadWorkload(referee);
            };
        if (workloads.stream().noneMatch(workload.getClass()::isInstance)) {
          needsFiles |= workload instanceof DatabaseWorkload || workload instanceof ServiceWorkload;
          referee.count("seeds with a " + workload.getClass().getSimpleName());
          workloads.add(workload);
        }
      }
    }

    private void faultPhase() {
      double gap = Math.pow(100, random.nextDouble()) * 3;
      List<Fault> kinds =
          new ArrayList<>(random.nextBoolean() ? EVERYDAY : List.of(Fault.values()));
      // A few kinds at a time meet each other more often than all kinds would.
      kinds.removeIf(kind -> random.nextInt(3) == 0);
      kinds.add(Fault.CRASH);
      if (random.nextInt(16) == 0) {
        kinds = List.of(Fault.SUSPEND, Fault.CLOSE, Fault.SWITCH);
      }
      if (random.nextInt(8) == 0) {
        kinds = ORDERLY;
      } else {
        referee.mayLoseOwner = true;
      }
      origin.faults().inject(2 + random.nextInt(4), 50 + gap * 20, kinds.toArray(Fault[]::new));
      origin.after(random.nextDouble(gap), () -> burst(gap));
      origin.runUntil(() -> referee.callsMade() >= calls && !origin.faults().isPending());
      origin.runFor(Math.pow(60_000, random.nextDouble()));
      checkCachedPages();
    }

    private void burst(double gap) {
      if (referee.callsMade() >= calls) {
        return;
      }
      checkCachedPages();
      List<EmulatedTab> active = origin.tabs().stream().filter(EmulatedTab::isActive).toList();
      if (!active.isEmpty()) {
        EmulatedTab tab = active.get(random.nextInt(active.size()));
        for (int count = 1 + random.nextInt(4); count > 0; count--) {
          Workload<?> workload = workloads.get(random.nextInt(workloads.size()));
          tab.platform().clock().microtask(workload.actorIn(tab.platform())::act);
        }
      }
      origin.after(random.nextDouble(active.isEmpty() ? 1000 : 2 * gap), () -> burst(gap));
    }

    private void checkCachedPages() {
      if (!referee.struck(Fault.BACK_FORWARD_CACHE)) {
        return;
      }
      for (LockTable.Claim claim : origin.world().locks().claims()) {
        BrowserTab tab = claim.context().tab();
        // A probe has a random name, so nobody waits for it.
        require(
            !tab.isCached()
                || ProbeLocks.isProbe(claim.name())
                || claim.context() != tab.page()
                || origin.now() < tab.changedAt() + 500,
            "A page kept a lock in the back/forward cache.",
            tab + ": " + claim.name());
      }
    }

    private void quietPhase() {
      origin.faults().heal();
      origin.note("the faults are over");
      settle();
      referee.quietSince = origin.now();
      // A fault's last effects, such as a hung standby, may show only now and fail a call or two.
      for (int round = 1; !probeAll(); round++) {
        require(round < 4, "Calls still fail long after the last fault.");
      }
      // A connection that is ending may keep the baton until it finds that its port is silent.
      origin.runFor(referee.struck(Fault.SILENT_PORTS) ? 4_000 : 200);
      workloads.forEach(Workload::check);
      settle();
      boolean mayReport =
          referee.ranOutOfRoom() || referee.struck(Fault.SHORT_WRITES, Fault.CLEARED_STORAGE);
      require(
          mayReport || origin.reported().isEmpty(),
          "The library reported an error.",
          origin.reported());
    }

    private boolean probeAll() {
      double cleared = origin.world().clearedAt() + 1_100 - origin.now();
      // A tab that has just woken first hears what it missed, such as an attempt to delete.
      origin.runFor(Math.max(300, cleared));
      boolean[] succeeded = {true};
      forEachActor(actor -> actor.probe().listen(value -> {}, error -> succeeded[0] = false));
      settle();
      return succeeded[0];
    }

    private void settle() {
      referee.eventually(
          () -> referee.unsettled().isEmpty(), "A call never settled.", referee::unsettled);
    }

    private void closeAll() {
      List<Promise<Void>> closing = new ArrayList<>();
      if (random.nextInt(8) == 0) {
        origin.world().powerLoss();
      } else {
        forEachActor(actor -> closing.add(actor.close()));
      }
      closing.forEach(origin::await);
      workloads.forEach(Workload::checkStored);
      origin.runFor(10_000);
      origin.assertNoLeaks();
      require(origin.census().equals(Census.NOTHING), "Closing left something.", origin.census());
    }

    private void forEachActor(Consumer<Workload.Actor> action) {
      for (EmulatedTab tab : origin.tabs()) {
        tab.run(page -> workloads.forEach(workload -> action.accept(workload.actorIn(page))));
      }
    }
  }
}
