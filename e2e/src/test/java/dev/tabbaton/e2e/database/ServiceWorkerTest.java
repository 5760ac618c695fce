package dev.tabbaton.e2e.database;

import static dev.tabbaton.e2e.database.Pages.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.e2e.Programs;
import dev.tabbaton.e2e.Project;
import dev.tabbaton.e2e.Scenario;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Tab;
import java.io.IOException;
import java.nio.file.Files;

/** A page and its service worker share the module that opens the database. */
class ServiceWorkerTest {
  /** It stays in the state of installing until it is told to go on. */
  private static final String NEXT_RELEASE =
      """
      import { openDatabase } from 'tab-baton/sqlite';
      const db = openDatabase('app', { migrations: ['', 'CREATE TABLE added (x)'] });
      const channel = new BroadcastChannel('release');
      const told = new Promise((go) => { channel.onmessage = go; });
      db.query('SELECT 1', [], { timeout: 2000 }).then(() => 'answered', (error) => error.message)
        .then((outcome) => channel.postMessage(outcome));
      addEventListener('install', (event) => event.waitUntil(told));
      addEventListener('activate', (event) => event.waitUntil(clients.claim().then(() => db.ready)));
      """;

  @Scenario
  void aServiceWorkerMigratesNothingUntilItIsActive(SeleniumBrowser browser) throws IOException {
    Tab tab = browser.open(DATABASE);
    // Firefox has no module service workers.
    Files.writeString(
        Project.site().resolve("next-release.js"),
        Programs.run(
            NEXT_RELEASE,
            Programs.ESBUILD,
            "--bundle",
            "--format=iife",
            "--define:import.meta.url=location.href"));

    Object outcome =
        tab.eval(
            """
            new Promise((heard, failed) => {
              (globalThis.channel = new BroadcastChannel('release')).onmessage = ({ data }) => heard(data);
              navigator.serviceWorker.register('/next-release.js').catch(failed);
            })""");

    assertThat((String) outcome).contains("service worker", "active");
    assertThat(tab.eval("increment()")).isEqualTo(1L);

    tab.eval("channel.postMessage('go')");
    browser.waitFor(tab, "db.status === 'outdated'");
  }
}
