package dev.tabbaton.simulation;

import dev.tabbaton.emulator.Failure;
import dev.tabbaton.emulator.Run;
import dev.tabbaton.emulator.Simulator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a range of seeds on every core. Its {@code main} is behind {@code scripts/simulate}. */
public final class Sweep {
  private static final int EXPLAINED = 5;

  final Map<String, Long> counters = new TreeMap<>();
  final NavigableMap<Long, Run> failures = new TreeMap<>();

  static Sweep of(Simulator simulator, long from, long seeds) throws InterruptedException {
    Sweep sweep = new Sweep();
    AtomicLong next = new AtomicLong();
    AtomicReference<Throwable> crash = new AtomicReference<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = Runtime.getRuntime().availableProcessors(); i > 0; i--) {
      Thread thread =
          new Thread(
              () -> {
                for (long n; (n = next.getAndIncrement()) < seeds; ) {
                  sweep.add(simulator.run(from + n));
                }
              });
      thread.setUncaughtExceptionHandler((dead, error) -> crash.set(error));
      thread.start();
      threads.add(thread);
    }
    for (Thread thread : threads) {
      thread.join();
    }
    if (crash.get() != null) {
      throw new IllegalStateException("A seed brought down its thread.", crash.get());
    }
    return sweep;
  }

  private synchronized void add(Run run) {
    run.counters().forEach((path, count) -> counters.merge(path, count, Long::sum));
    if (run.error() != null) {
      failures.put(run.seed(), run);
    }
  }

  /** Explains the first seed of each kind of failure, and lists some others of that kind. */
  String report(Simulator simulator, String... flags) {
    Map<String, List<Run>> kinds = new LinkedHashMap<>();
    for (Run run : failures.values()) {
      String first = String.valueOf(run.error()).lines().findFirst().orElse("");
      kinds.computeIfAbsent(first.replaceAll("tab \\w|\\d", ""), k -> new ArrayList<>()).add(run);
    }
    StringBuilder text = new StringBuilder();
    for (List<Run> runs : kinds.values().stream().limit(EXPLAINED).toList()) {
      long seed = runs.get(0).seed();
      Failure failure = simulator.explain(runs.get(0));
      Path page = failure.writeTimeline(Path.of("target/simulation/seed-" + seed + ".html"));
      text.append(failure.describe());
      text.append("\nReplay:   scripts/simulate --seeds 1 --from ").append(seed);
      List.of(flags).forEach(flag -> text.append(" ").append(flag));
      text.append("\nTimeline: ").append(page.toAbsolutePath().toUri());
      text.append("\nFailed in this way: ").append(runs.size()).append(", first ");
      text.append(runs.stream().limit(10).map(Run::seed).toList()).append("\n\n");
    }
    return text.toString();
  }

  public static void main(String[] arguments) throws InterruptedException {
    long seeds = Long.parseLong(arguments[0]);
    Simulator simulator =
        Simulation.onAllProfiles(
            switch (arguments.length > 2 ? arguments[2] : "") {
              case "--outbox" -> new Simulation.OfOutbox();
              case "--indexeddb" -> new Simulation.InIndexedDb();
              default -> new Simulation();
            });
    long start = System.nanoTime();
    Sweep sweep = of(simulator, Long.parseLong(arguments[1]), seeds);
    double seconds = (System.nanoTime() - start) / 1e9;
    sweep.counters.forEach((path, count) -> System.out.printf("%10d  %s%n", count, path));
    System.out.print(
        "\n" + sweep.report(simulator, Arrays.copyOfRange(arguments, 2, arguments.length)));
    System.out.printf(
        Locale.ROOT,
        "%d seeds, %d failed, %.0f seeds/s%n",
        seeds,
        sweep.failures.size(),
        seeds / seconds);
    System.exit(sweep.failures.isEmpty() ? 0 : 1);
  }
}
