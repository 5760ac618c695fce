package dev.tabbaton.emulator;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.emulator.model.BrowserTab;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trace;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.emulator.model.World;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Faults that the seed picks: which, when, to whom and for how long. Each has its own random
 * numbers, so that leaving one out of a rerun changes the others as little as possible.
 */
public final class Faults {
  /** How long a fault waits for its exact point before it strikes anyway. */
  private static final double AMBUSH = 300;

  private static final List<Point> POINTS = List.of(Point.values());

  private final World world;
  private final SplittableRandom seeds;
  private final Set<Integer> skipped;
  private final List<Subscription> pending = new ArrayList<>();
  private final List<Runnable> undos = new ArrayList<>();
  private final Map<Integer, Fault> struck = new LinkedHashMap<>();
  private int planned;
  private int awaited;

  Faults(World world, SplittableRandom seeds, Set<Integer> skipped) {
    this.world = world;
    this.seeds = seeds;
    this.skipped = skipped;
  }

  /**
   * Plans {@code count} faults within the next {@code window} milliseconds. Half of them then wait
   * for an exact {@link Point}, such as a write. Each lasts from a millisecond to a minute.
   *
   * @param kinds what to choose from; with none, every kind
   */
  public void inject(int count, double window, Fault... kinds) {
    List<Fault> choices = List.of(kinds.length == 0 ? Fault.values() : kinds);
    for (int i = 0; i < count; i++) {
      Planned fault = new Planned(planned++, seeds.split(), choices);
      if (!skipped.contains(fault.number)) {
        awaited++;
        fault.plan(window);
      }
    }
  }

  /** Calls off the faults to come and undoes those that last, so that a quiet phase can begin. */
  public void heal() {
    pending.forEach(Subscription::cancel);
    pending.clear();
    awaited = 0;
    // A fault that struck inside a page's task takes effect just after it.
    world.scheduler().runFor(1);
    while (!undos.isEmpty()) {
      undos.remove(0).run();
    }
  }

  /** The faults so far, in order. */
  public List<Fault> struck() {
    return List.copyOf(struck.values());
  }

  /** Whether any fault is still to come. */
  public boolean isPending() {
    return awaited > 0;
  }

  /** Whether a fault that has struck is yet to be undone, as a crashed tab is by its reload. */
  public boolean isLasting() {
    return !undos.isEmpty();
  }

  Set<Integer> struckNumbers() {
    return new LinkedHashSet<>(struck.keySet());
  }

  int planned() {
    return planned;
  }

  private final class Planned {
    private final int number;
    private final SplittableRandom random;
    private final List<Fault> choices;
    private final Strike strike;
    private Fault kind;

    Planned(int number, SplittableRandom random, List<Fault> choices) {
      this.number = number;
      this.random = random;
      this.choices = choices;
      this.strike = new Strike(world, random);
      this.kind = pickKind();
    }

    void plan(double window) {
      if (kind == Fault.NO_WEB_LOCKS && world.tabs().isEmpty()) {
        world.removeWebLocks();
        record();
      } else {
        later(random.nextDouble() * window, this::arm);
      }
    }

    private void arm() {
      if (random.nextBoolean()) {
        strike(strike.pickTab());
        return;
      }
      Point point = POINTS.get(random.nextInt(POINTS.size()));
      Trap trap = world.at(point).nth(1 + random.nextInt(3));
      if ((point == Point.POST || point == Point.DELIVERY) && random.nextBoolean()) {
        trap.inWorker();
      }
      trap.handle(
          hit -> {
            world.trace().add(hit.context(), Trace.Kind.FAULT, "reaches a " + describe(hit));
            world.count("a fault strikes at " + point);
            strike(hit.context().tab());
          });
      pending.add(trap::cancel);
      later(
          AMBUSH,
          () -> {
            if (!trap.hasFired()) {
              trap.cancel();
              strike(strike.pickTab());
            }
          });
    }

    /** Picks again if the fault cannot happen now, as a worker's death with no worker. */
    private void strike(@Nullable BrowserTab first) {
      BrowserTab tab = first;
      for (int tries = 0; tries < 20 && tab != null; tries++) {
        Runnable undo = strike.apply(kind, tab);
        if (undo != null) {
          record();
          undos.add(undo);
          later(Math.pow(60_000, random.nextDouble()), () -> undo(undo));
          return;
        }
        kind = pickKind();
        tab = strike.pickTab();
      }
      later(AMBUSH, () -> strike(strike.pickTab()));
    }

    private void undo(Runnable undo) {
      undos.remove(undo);
      undo.run();
    }

    private void record() {
      awaited--;
      struck.put(number, kind);
      world.count("fault " + kind);
    }

    private Fault pickKind() {
      return choices.get(random.nextInt(choices.size()));
    }

    private void later(double delay, Runnable action) {
      pending.add(world.scheduler().after(delay, action));
    }
  }

  private static String describe(Trap.Hit hit) {
    return "trap at " + hit.point() + " (" + hit.subject() + ")";
  }
}
