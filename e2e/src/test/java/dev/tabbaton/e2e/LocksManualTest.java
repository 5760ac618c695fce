package dev.tabbaton.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.util.List;

class LocksManualTest {
  @Scenario
  void eachExamplePrintsWhatItsCommentsSay(Browser browser) {
    Tab tab = browser.open(LocksTest.PAGE);
    for (DocExamples.Block block : DocExamples.in("docs/locks.md", "js")) {
      List<String> promised = DocExamples.promisedBy(block.code());
      String body =
          block.code().replaceAll("import (.*) from 'tab-baton'", "const $1 = globalThis");

      Object printed =
          tab.eval(
              """
              (async (lines, console = { log: (...words) => lines.push(words.join(' ')) }) => {
                %s
                return lines;
              })([])"""
                  .formatted(body));

      assertThat(printed).as(block.toString()).isEqualTo(promised);
    }
  }
}
