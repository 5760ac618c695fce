package dev.tabbaton.e2e.coordinators;

import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;

/** The same scenarios in an insecure context. */
class SyncWithoutWebLocksTest extends SyncTest {
  @Override
  Tab open(Browser browser, String path) {
    return browser.openInsecure(path);
  }
}
