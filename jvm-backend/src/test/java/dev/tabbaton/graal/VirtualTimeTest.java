package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabbaton.testing.Tab;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class VirtualTimeTest extends InBrowser {
  @Test
  void aPrerenderedPageHasTimersAndGetsItsLockOnceItIsShown() {
    String page =
        """
        globalThis.log = [];
        navigator.locks.request('x', () => log.push('granted'));
        setTimeout(() => log.push('timer'), 10);
        for (const type of ['visibilitychange', 'prerenderingchange'])
          document.addEventListener(type, () => log.push(`${type} ${document.prerendering}`));""";
    ScriptTab tab = browser.prerender(write("page.js", page));
    browser.advance(Duration.ofMinutes(1));

    tab.show();

    browser.waitFor(tab, "log.length === 4");
    assertThat(tab.eval("log.join()"))
        .isEqualTo("timer,visibilitychange true,prerenderingchange false,granted");
  }

  @Test
  void everyClockShowsVirtualTime() {
    Tab tab = blank();
    browser.advance(Duration.ofDays(400));

    assertThat(
            tab.eval(
                """
        [new Date().toISOString().slice(0, 10), Date().slice(4, 15), new Intl.DateTimeFormat().format(),
          Math.round(performance.now() / 864e5), new (class extends Date {})() instanceof Date, new Date(0).getHours()]"""))
        .isEqualTo(List.of("2031-02-05", "Feb 05 2031", "2/5/2031", 400L, true, 0L));
  }

  @Test
  void aWaitThatTimesOutNamesTheTabAndShowsItsConsole() {
    Tab tab = browser.open(write("late.js", "setTimeout(() => new WebSocket('/'), 10)"));

    assertThatThrownBy(() -> browser.waitFor(tab, "globalThis.ready"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("globalThis.ready", "tab A", "WebSocket is not emulated");
  }

  @Test
  void otherTabsGoOnWhileALoopWaitsForTheClock() {
    Tab busy = blank();
    blank().eval("void setTimeout(() => { localStorage.ran = 'meanwhile' }, 100)");

    assertThat(
            busy.eval(
                "(() => { for (const end = Date.now() + 200; Date.now() < end; ); return localStorage.ran })()"))
        .isEqualTo("meanwhile");
  }

  @Test
  void theSameSeedGivesTheSameRunAndAnotherSeedAnother() {
    write(
        "race.js",
        """
        const channel = new BroadcastChannel('race');
        channel.onmessage = ({ data }) => console.log(data, Date.now(), performance.now());
        for (let i = 0; i < 5; i++) {
          setTimeout(() => navigator.locks.request('a', () => channel.postMessage(crypto.randomUUID())), Math.random() * 50);
        }""");

    assertThat(traceOf(7)).contains("logs").isEqualTo(traceOf(7)).isNotEqualTo(traceOf(8));
  }

  private String traceOf(long seed) {
    try (EmulatedBrowser seeded = EmulatedBrowser.serving(folder, seed)) {
      seeded.open("race.js").duplicate();
      seeded.advance(Duration.ofSeconds(1));
      return seeded.world().trace().toString();
    }
  }
}
