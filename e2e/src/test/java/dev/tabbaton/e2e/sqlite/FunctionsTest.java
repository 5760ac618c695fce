package dev.tabbaton.e2e.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Tab;
import java.util.List;

class FunctionsTest {
  private static Tab withEchoes(SeleniumBrowser browser) {
    Tab tab = browser.open("sqlite/values.js?manual");
    tab.eval("connect({ worker: () => new Worker('/sqlite/echo-worker.js', { type: 'module' }) })");
    return tab;
  }

  @Scenario
  void everyValueGoesIntoAFunctionAndComesOutUnchanged(SeleniumBrowser browser) {
    Tab tab = withEchoes(browser);

    assertThat(tab.eval("valuesChangedByFunctions()")).isEqualTo(List.of());
    assertThat(
            Sql.print(tab, "SELECT quote(echo(x'')), quote(echo(zeroblob(2))), latest(1) WHERE 0"))
        .isEqualTo("X''|X'0000'|none");
  }

  @Scenario
  void aResultHasTheTypeThatItWouldHaveAsAParameter(SeleniumBrowser browser) {
    Tab tab = withEchoes(browser);
    String names = "('bigint'), ('smallBigint'), ('true'), ('undefined'), ('nan'), ('buffer')";

    assertThat(Sql.print(tab, "SELECT quote(give(column1)) FROM (VALUES " + names + ")").lines())
        .containsExactly("1099511627777", "1", "1", "NULL", "NULL", "X'0102'");
    assertThat(Sql.print(tab, "SELECT hex(give('halfAPair'))")).isEqualTo("61EFBFBD62");
    for (String refused : List.of("tooBig", "date")) {
      assertThat(Sql.outcome(tab, "db.values('SELECT give(?)', ['" + refused + "'])"))
          .startsWith("SQL ");
    }
  }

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
