package dev.tabbaton.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.model.Trace;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulatorTest {
  private static Failure explain(Scenario scenario) {
    Simulator simulator = new Simulator(scenario);
    return simulator.explain(simulator.run(0));
  }

  private static List<Fault> reloadThrice(Origin origin) {
    origin.open();
    origin.faults().inject(3, 100, Fault.RELOAD);
    origin.runFor(2000);
    return origin.faults().struck();
  }

  private static String reportOfWrites(int count) {
    return explain(
            origin -> {
              for (int i = 0; i < count; i++) {
                origin.trace().add(null, Trace.Kind.IO, "writes page " + i);
              }
              origin.note("the end");
              throw new AssertionError("Wrong.");
            })
        .describe();
  }

  @Test
  void faultsThatOnlyChangeTheMessageAreNotBlamed() {
    Failure failure =
        explain(
            origin -> {
              throw new AssertionError("Wrong: " + reloadThrice(origin));
            });

    assertThat(failure.describe()).contains("It takes 0 of the seed's 3 faults");
  }

  @Test
  void theSameMessageFromAnotherPlaceIsAnotherBug() {
    Failure failure =
        explain(
            origin -> {
              if (reloadThrice(origin).size() >= 2) {
                throw new AssertionError("Wrong.");
              }
              throw new AssertionError("Wrong.");
            });

    assertThat(failure.describe()).contains("It takes 2 of the seed's 3 faults");
  }

  @Test
  void aTraceThatFitsIsPrintedWhole() {
    assertThat(reportOfWrites(99))
        .contains("writes page 0", "writes page 98", "the end")
        .doesNotContain("left out");
  }

  @Test
  void aLongTraceSaysWhatIsLeftOutAndWhereToSeeIt() {
    assertThat(reportOfWrites(100))
        .contains("the end", "All messages and writes (100) are left out", "The timeline has")
        .doesNotContain("writes page");
  }
}
