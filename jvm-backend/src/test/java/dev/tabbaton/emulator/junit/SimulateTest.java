package dev.tabbaton.emulator.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

class SimulateTest {
  private static final Path REPORTS = Path.of("target/simulation");

  /** Tests that are run only from here, because most of them fail. */
  static class Samples {
    static final List<String> RUNS = new ArrayList<>();

    @Simulate(seeds = 3, from = 10)
    void passes(Origin origin) {
      RUNS.add(origin.seed() + " " + origin.world().profile());
    }

    @Simulate
    void deadlocks(Origin origin) {
      Platform a = origin.open().platform();
      Platform b = origin.open().platform();
      origin.await(take(a, "left"));
      origin.await(take(b, "right"));
      take(a, "right");
      origin.await(take(b, "left"));
    }

    @Simulate
    void leaks(Origin origin) {
      Platform page = origin.open().platform();
      take(page, "<script>");
      Origin.worker(page, Samples::forgetToClose).start();
      origin.assertNoLeaks();
    }

    @Simulate
    void keepsState(Origin origin) {
      RUNS.add("run");
      assertThat(RUNS.size()).isNotEqualTo(5);
    }

    static Promise<Boolean> take(Platform page, String name) {
      return page.locks().request(name, Mode.EXCLUSIVE, Policy.WAIT).granted();
    }

    static void forgetToClose(Platform worker) {
      worker.files().open("log");
    }
  }

  /** Runs one test through JUnit, and returns its failure's message, or "" if it passed. */
  private static String run(Class<?> type, String method, Map<String, String> properties) {
    Samples.RUNS.clear();
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(type, method, Origin.class))
                .enableImplicitConfigurationParameters(false)
                .configurationParameters(properties)
                .build(),
            listener);
    assertThat(listener.getSummary().getTestsStartedCount()).isOne();
    return listener.getSummary().getFailures().stream()
        .map(failure -> failure.getException().getMessage())
        .collect(Collectors.joining());
  }

  @Test
  void aTestRunsOnceForEachSeedInBothProfiles() {
    assertThat(run(Samples.class, "passes", Map.of())).isEmpty();
    assertThat(Samples.RUNS).containsExactly("10 CHROMIUM", "11 FIREFOX", "12 CHROMIUM");
    run(Samples.class, "passes", Map.of("simulate.seed", "7"));
    assertThat(Samples.RUNS).containsExactly("7 FIREFOX");
  }

  @Test
  void theTextbookElectionFailsWithOneFaultAndTheDocumentedTrace() throws IOException {
    String report = run(TextbookElection.class, "theLeaderCanOpenTheFile", Map.of());
    Files.writeString(REPORTS.resolve("textbook.txt"), report);
    assertThat(report).contains("It takes 1 of the seed's 4 faults", "left a ghost handle");
    String manual = Files.readString(Path.of("../docs/simulator.md"));
    assertThat(manual).contains(report.substring(0, report.indexOf("Timeline:")));
    String source =
        Files.readString(
            Path.of("src/test/java/dev/tabbaton/emulator/junit/TextbookElection.java"));
    assertThat(manual).contains(source.substring(source.indexOf("class TextbookElection")));
  }

  @Test
  void theReplayCommandGivesTheSameReport() {
    String report = run(TextbookElection.class, "theLeaderCanOpenTheFile", Map.of());
    Matcher seed = Pattern.compile("-Dsimulate.seed=(\\d+)").matcher(report);
    assertThat(seed.find()).isTrue();
    Map<String, String> replay = Map.of("simulate.seed", seed.group(1));
    assertThat(run(TextbookElection.class, "theLeaderCanOpenTheFile", replay)).isEqualTo(report);
  }

  @Test
  void aDeadlockSaysWhoWaitsForWhom() {
    assertThat(run(Samples.class, "deadlocks", Map.of()))
        .contains(
            "Deadlock: tab B waits for tab A waits for tab B.",
            "tab A waits for lock \"right\", held by tab B",
            "tab B waits for lock \"left\", held by tab A");
  }

  @Test
  void aLeakSaysWhoTookItAndTheTimelineShowsNamesAsText() throws IOException {
    assertThat(run(Samples.class, "leaks", Map.of()))
        .containsPattern("tab A holds lock \"<script>\"\\s+at .*Samples.take\\(")
        .containsPattern("tab A worker 1 has \"log\" open\\s+at .*Samples.forgetToClose\\(");
    assertThat(Files.readString(REPORTS.resolve("SimulateTest$Samples-leaks-0.html")))
        .contains("<th>tab A", "&lt;script&gt;")
        .doesNotContain("<script>");
  }

  @Test
  void aFailureThatDoesNotRepeatIsCalledThat() {
    assertThat(run(Samples.class, "keepsState", Map.of())).contains("keeps state between runs");
  }
}
