package dev.tabbaton.e2e.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Programs;
import org.junit.jupiter.api.Test;

/** The build's one pass that reorders code. The browser tests run what all the passes make. */
class CompactingTest {
  @Test
  void foldingTemporariesKeepsWhatRandomMethodsDo() {
    String changedMethods = Programs.run("", "node", "e2e/src/test/resources/folding.js");

    assertThat(Integer.parseInt(changedMethods.strip())).isGreaterThan(500);
  }
}
