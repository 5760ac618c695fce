package dev.tabbaton.e2e.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Tab;

class FunctionsTest {
  @Scenario
  void anAggregatesMethodsAreCalledOnIt(SeleniumBrowser browser) {
    Tab tab = browser.open(Sql.MANUAL);
    tab.eval(
        "connect({ worker: () => new Worker('/sqlite/aggregate-worker.js', { type: 'module' }) })");
    String rows = " FROM (VALUES (1), (2), (3))";

    assertThat(Sql.print(tab, "SELECT scaled(column1)" + rows)).isEqualTo("700");
    assertThat(Sql.print(tab, "SELECT scaled(column1) OVER (ROWS 1 PRECEDING)" + rows))
        .isEqualTo("200\n400\n600");
  }
}
