package dev.tabbaton.e2e.coordinators;

import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.selenium.SeleniumTab;

/** The same scenarios in an insecure context. */
class UploadWithoutWebLocksTest extends UploadTest {
  @Override
  SeleniumTab page(SeleniumBrowser browser, String path) {
    return browser.openInsecure(path);
  }
}
