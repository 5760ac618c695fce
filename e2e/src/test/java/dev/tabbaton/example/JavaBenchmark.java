package dev.tabbaton.example;

import static dev.tabbaton.e2e.Backend.FIREFOX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Project;
import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.e2e.TeaVm;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.selenium.SeleniumTab;
import java.util.List;

/**
 * Run by {@code scripts/bench-java}: the same calls from a follower, through Java and JavaScript.
 */
class JavaBenchmark {
  @Scenario(except = FIREFOX, because = "the other benchmarks are in Chromium")
  void theJavaApiBesideTheJavaScriptOne(SeleniumBrowser browser) {
    TeaVm.compile(TimedClient.class, Project.site().resolve("timed/client.js"));
    browser.open("timed/page.js").eval("fill()");
    SeleniumTab follower = browser.open("timed/page.js");

    for (String work : List.of("point read", "10k rows", "insert", "transaction of 10")) {
      System.out.println(work + ", ms: " + follower.eval("compare('" + work + "')"));
    }

    assertThat(follower.console()).isEmpty();
  }
}
