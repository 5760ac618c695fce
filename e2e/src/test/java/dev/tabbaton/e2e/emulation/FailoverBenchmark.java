package dev.tabbaton.e2e.emulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Project;
import dev.tabbaton.graal.EmulatedBrowser;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times one three-tab failover, without SQLite, on the emulated browser and through Selenium. */
public final class FailoverBenchmark {
  private static final int EMULATED_RUNS = 300;
  private static final int REAL_RUNS = 20;

  private FailoverBenchmark() {}

  /** The leader closes, the next one crashes, and the third leads. Each does some work. */
  static void failover(Browser browser) {
    List<Tab> tabs = new ArrayList<>();
    for (int i = 1; i <= 3; i++) {
      tabs.add(browser.open("emulation/failover.js"));
      assertThat(tabs.get(i - 1).eval("increment()")).isEqualTo((long) i);
    }
    assertThat(tabs.get(0).eval("term")).isEqualTo(1L);
    tabs.get(0).close();
    assertThat(tabs.get(1).eval("term")).isEqualTo(2L);
    tabs.get(1).crash();
    assertThat(tabs.get(2).eval("term")).isEqualTo(3L);
    assertThat(tabs.get(2).eval("increment()")).isEqualTo(4L);
    tabs.get(2).close();
  }

  public static void main(String[] args) {
    Path site = Project.site();
    double[] emulated = new double[2 * EMULATED_RUNS];
    for (int run = 0; run < emulated.length; run++) {
      long start = System.nanoTime();
      try (Browser browser = EmulatedBrowser.serving(site, run)) {
        failover(browser);
      }
      emulated[run] = millisSince(start);
    }
    // Chromium is started once, and neither that nor clearing it between runs is timed.
    double[] real = new double[2 * REAL_RUNS];
    try (SeleniumBrowser browser = SeleniumBrowser.chromium(site)) {
      for (int run = 0; run < real.length; run++) {
        long start = System.nanoTime();
        failover(browser);
        real[run] = millisSince(start);
        browser.reset();
      }
    }
    double emulatedMedian = report("emulated", emulated);
    System.out.printf(
        Locale.ROOT,
        "The emulated browser is %.1f times as fast.%n",
        report("chromium", real) / emulatedMedian);
  }

  /** The first half of the runs is the warm-up. */
  private static double report(String name, double[] runs) {
    double[] warm = Arrays.stream(runs).skip(runs.length / 2).sorted().toArray();
    double median = warm[warm.length / 2];
    System.out.printf(
        Locale.ROOT,
        "%s: first run %.0f ms, tenth %.0f ms, warm median %.1f ms, 90th percentile %.1f ms (%d runs after as many)%n",
        name,
        runs[0],
        runs[9],
        median,
        warm[warm.length * 9 / 10],
        warm.length);
    return median;
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
