package dev.tabbaton.emulator;

import dev.tabbaton.emulator.model.Profile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a scenario by seed, and reduces a failure to as few faults as still cause it. */
public final class Simulator {
  /** Leaving a fault out shifts every later race, so each smaller case gets this many schedules. */
  private static final int SCHEDULES = 20;

  /** Packages whose calls differ between two runs that fail in the same way. */
  private static final List<String> PLUMBING =
      List.of("java.", "jdk.", "dev.tabbaton.async.", "dev.tabbaton.emulator.model.");

  private final Scenario scenario;
  private final List<Profile> profiles;

  private record Attempt(Run run, Set<Integer> struck, int planned) {}

  /** Seeds take turns among {@code profiles}; with none, between Chromium and Firefox. */
  public Simulator(Scenario scenario, Profile... profiles) {
    this.scenario = scenario;
    this.profiles =
        profiles.length == 0 ? List.of(Profile.CHROMIUM, Profile.FIREFOX) : List.of(profiles);
  }

  /** Fast, with no trace. Safe to call from several threads, if the scenario is. */
  public Run run(long seed) {
    return attempt(seed, 0, Set.of(), false).run();
  }

  /** The same run, with its trace. */
  public Run trace(long seed) {
    return attempt(seed, 0, Set.of(), true).run();
  }

  /** Reruns a seed that failed with fewer and fewer faults, and traces the smallest failure. */
  public Failure explain(Run failed) {
    long seed = failed.seed();
    Attempt smallest = attempt(seed, 0, Set.of(), true);
    if (smallest.run().error() == null) {
      return new Failure(failed, failed.faults().size(), false);
    }
    Set<Integer> kept = smallest.struck();
    for (boolean shrunk = true; shrunk; ) {
      shrunk = false;
      for (int candidate : List.copyOf(kept)) {
        Attempt smaller = kept.contains(candidate) ? without(candidate, smallest) : null;
        if (smaller != null) {
          smallest = smaller;
          kept = smaller.struck();
          shrunk = true;
        }
      }
    }
    return new Failure(smallest.run(), failed.faults().size(), true);
  }

  private @Nullable Attempt without(int fault, Attempt from) {
    Set<Integer> skipped = new HashSet<>();
    IntStream.range(0, from.planned()).forEach(skipped::add);
    skipped.removeAll(from.struck());
    skipped.add(fault);
    for (int schedule = 0; schedule < SCHEDULES; schedule++) {
      Attempt attempt = attempt(from.run().seed(), schedule, skipped, false);
      if (attempt.struck().size() < from.struck().size()
          && identity(attempt.run().error()).equals(identity(from.run().error()))) {
        return attempt(from.run().seed(), schedule, skipped, true);
      }
    }
    return null;
  }

  /**
   * What tells an error from another bug's: its type, and the scenario's calls that led to it. Its
   * message does not, because the values in it change with each fault that is left out.
   */
  private static List<String> identity(@Nullable Throwable error) {
    if (error == null) {
      return List.of();
    }
    // A stack overflows at a different call each time.
    Stream<String> calls =
        error instanceof StackOverflowError
            ? Stream.empty()
            : Stream.of(error.getStackTrace())
                .takeWhile(call -> !call.getClassName().equals(Simulator.class.getName()))
                .filter(call -> PLUMBING.stream().noneMatch(call.getClassName()::startsWith))
                .map(StackTraceElement::toString);
    return Stream.concat(Stream.of(error.getClass().getName()), calls).toList();
  }

  private Attempt attempt(long seed, int schedule, Set<Integer> skipped, boolean traced) {
    Profile profile = profiles.get(Math.floorMod(seed, profiles.size()));
    try (Origin origin = new Origin(seed, profile, schedule, skipped)) {
      origin.trace().setOn(traced);
      Throwable error = null;
      try {
        scenario.run(origin);
      } catch (Exception | AssertionError | StackOverflowError e) {
        error = e;
      }
      Faults faults = origin.faults();
      Map<String, Long> counters = new TreeMap<>(origin.world().counters());
      Run run = new Run(seed, profile, error, faults.struck(), origin.trace().entries(), counters);
      return new Attempt(run, faults.struckNumbers(), faults.planned());
    }
  }
}
