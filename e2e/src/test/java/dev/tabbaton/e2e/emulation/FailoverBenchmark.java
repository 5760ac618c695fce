package dev.tabbaton.e2e.emulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Project;
import dev.tabbaton.graal.EmulatedBrowser;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times one three-tab failover, without SQLite, on the emulated browser and through Selenium. */
public final class FailoverBenchmark {
  private static final String PAGE = "emulation/failover.js";

  /** The JVM goes on compiling the interpreter for about 800 runs. */
  private static final int EMULATED_RUNS = 800;

  private static final int REAL_RUNS = 15;

  private FailoverBenchmark() {}

  /** The leader closes, the next one crashes, and the third leads. */
  private static void failover(Browser browser, boolean duplicates) {
    Tab first = browser.open(PAGE);
    assertThat(first.eval("term")).isEqualTo(1L);
    Tab second = duplicates ? first.duplicate() : browser.open(PAGE);
    browser.waitFor(second, "isQueued()");
    Tab third = duplicates ? first.duplicate() : browser.open(PAGE);
    first.close();
    assertThat(second.eval("term")).isEqualTo(2L);
    second.crash();
    assertThat(third.eval("term")).isEqualTo(3L);
    third.close();
  }

  public static void main(String[] args) {
    for (boolean duplicates : List.of(true, false)) {
      System.out.println(duplicates ? "A tab and two duplicates" : "Three tabs opened by address");
      double emulated = report("emulated", onEmulator(duplicates));
      double real = report("chromium", onChromium(duplicates));
      System.out.printf(
          Locale.ROOT, "  The emulated browser is %.1f times as fast.%n", real / emulated);
    }
  }

  private static double[] onEmulator(boolean duplicates) {
    double[] runs = new double[2 * EMULATED_RUNS];
    for (int run = 0; run < runs.length; run++) {
      long start = System.nanoTime();
      try (Browser browser = EmulatedBrowser.serving(Project.site(), run)) {
        failover(browser, duplicates);
      }
      runs[run] = millisSince(start);
    }
    return runs;
  }

  /** Chromium is started once, and neither that nor clearing it between runs is timed. */
  private static double[] onChromium(boolean duplicates) {
    double[] runs = new double[2 * REAL_RUNS];
    try (SeleniumBrowser browser = SeleniumBrowser.chromium(Project.site())) {
      for (int run = 0; run < runs.length; run++) {
        long start = System.nanoTime();
        failover(browser, duplicates);
        runs[run] = millisSince(start);
        browser.reset();
      }
    }
    return runs;
  }

  /** The first half of the runs is the warm-up. */
  private static double report(String name, double[] runs) {
    double[] warm = Arrays.stream(runs).skip(runs.length / 2).sorted().toArray();
    double median = warm[warm.length / 2];
    System.out.printf(
        Locale.ROOT,
        "  %s: first run %.0f ms, tenth %.0f ms, warm median %.1f ms, 90th percentile %.1f ms (%d runs after as many)%n",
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
