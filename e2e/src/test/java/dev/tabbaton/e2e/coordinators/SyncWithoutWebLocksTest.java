package dev.tabbaton.e2e.coordinators;

import dev.tabbaton.e2e.Backend;
import dev.tabbaton.e2e.NotOn;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;

/** The same scenarios in an insecure context. */
@NotOn(value = Backend.FIREFOX, because = "a second browser would only lengthen the run")
class SyncWithoutWebLocksTest extends SyncTest {
  @Override
  Tab open(Browser browser, String path) {
    return browser.openInsecure(path);
  }
}
