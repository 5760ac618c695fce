package dev.tabbaton.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Backend;
import dev.tabbaton.e2e.Project;
import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.emulator.Run;
import dev.tabbaton.emulator.Simulator;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.selenium.SeleniumBrowser;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.teavm.backend.javascript.JSModuleType;
import org.teavm.tooling.ConsoleTeaVMToolLog;
import org.teavm.tooling.TeaVMProblemRenderer;
import org.teavm.tooling.TeaVMTool;
import org.teavm.tooling.TeaVMToolException;
import org.teavm.vm.TeaVMOptimizationLevel;

/** One suite of clauses, on the emulator and in real browsers. */
class PortContractTest {
  @Test
  void theEmulatorKeepsTheContractOnEverySchedule() {
    TabClauses.all()
        .forEach(
            (name, clause) -> {
              Simulator simulator =
                  new Simulator(origin -> clause.accept(new EmulatedStage(origin)));
              for (long seed = 0; seed < 200; seed++) {
                Run run = simulator.run(seed);
                if (run.error() != null) {
                  throw new AssertionError(
                      name + ": " + simulator.explain(run).describe(), run.error());
                }
              }
            });
  }

  @Scenario
  void aRealBrowserKeepsTheContract(SeleniumBrowser browser, Backend backend) throws Exception {
    compileSuite();
    Stage stage = new RealStage(browser, Profile.valueOf(backend.name()));
    List<Executable> clauses = new ArrayList<>();
    TabClauses.all()
        .forEach(
            (name, clause) ->
                clauses.add(
                    () -> {
                      browser.reset();
                      Assertions.assertAll(name, () -> clause.accept(stage));
                    }));
    Assertions.assertAll(clauses);
  }

  private static void compileSuite() throws TeaVMToolException {
    Path output = Project.site().resolve("contract/ports.js");
    if (Files.exists(output)) {
      return;
    }
    TeaVMTool tool = new TeaVMTool();
    tool.setJsModuleType(JSModuleType.ES2015);
    tool.setOptimizationLevel(TeaVMOptimizationLevel.ADVANCED);
    tool.setStrict(true);
    tool.setObfuscated(false);
    tool.setClassLoader(PortContractTest.class.getClassLoader());
    tool.setClassPath(
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(File::new)
            .toList());
    tool.setMainClass(ContractEntry.class.getName());
    tool.setTargetDirectory(output.getParent().toFile());
    tool.setTargetFileName(output.getFileName().toString());
    tool.generate();
    TeaVMProblemRenderer.describeProblems(
        tool.getDependencyInfo().getCallGraph(),
        tool.getProblemProvider(),
        new ConsoleTeaVMToolLog(false));
    assertThat(tool.getProblemProvider().getSevereProblems()).isEmpty();
  }
}
