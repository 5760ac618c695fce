package dev.tabbaton.selenium;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.chrome.ChromeOptions;

/** Chromium, under a chromedriver of ours or behind a remote address. */
final class Chromium implements Engine {
  private static final Pattern READY = Pattern.compile("started successfully on port (\\d+)\\.");

  private final ChromeOptions options;
  private final @Nullable Sandbox sandbox;
  private final URI server;
  private ChromiumSession session;

  private Chromium(URI server, ChromeOptions options, @Nullable Sandbox sandbox) {
    this.server = server;
    this.options = options;
    this.sandbox = sandbox;
    this.session = new ChromiumSession(server, options, sandbox);
  }

  static Chromium local(InetAddress site) {
    ChromeOptions options = ChromiumOptions.forSiteAt(site).merge(installed());
    Sandbox sandbox = new Sandbox();
    try {
      options.addArguments("--user-data-dir=" + sandbox.profile());
      return new Chromium(startDriver(sandbox), options, sandbox);
    } catch (RuntimeException e) {
      sandbox.close();
      throw e;
    }
  }

  static Chromium remote(URI grid, InetAddress site, ChromeOptions options) {
    return new Chromium(grid, ChromiumOptions.forSiteAt(site).merge(options), null);
  }

  /** What it takes to start this machine's Chromium. */
  static ChromeOptions installed() {
    ChromeOptions options = new ChromeOptions();
    options.setBinary(Sandbox.program("CHROMIUM", "chromium", "chromium-browser"));
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox"); // Chromium will not start as root with its sandbox.
    }
    return options;
  }

  /**
   * Left to choose, chromedriver takes a port that is free on IPv6, and quits if it is taken on
   * IPv4. A socket that is bound on both, and does not listen, keeps a port for it meanwhile.
   */
  static URI startDriver(Sandbox sandbox) {
    String driver = Sandbox.program("CHROMEDRIVER", "chromedriver");
    try (Socket reserved = new Socket()) {
      reserved.setReuseAddress(true);
      reserved.bind(null);
      List<String> command = List.of(driver, "--port=" + reserved.getLocalPort());
      return URI.create("http://127.0.0.1:" + sandbox.start(command, READY));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Page newPage() {
    Map<String, ?> blank = Map.of("url", "about:blank", "background", true);
    return new ChromiumPage(
        session, session.wire.call("Target.createTarget", blank).text("targetId"));
  }

  @Override
  public void restart() {
    if (sandbox != null) {
      sandbox.killAll();
      session.wire.close();
      session = new ChromiumSession(startDriver(sandbox), options, sandbox);
      return;
    }
    if (!options.asMap().toString().contains("user-data-dir=")) {
      throw new UnsupportedOperationException(
          "A remote browser's profile ends with it. To restart it, name a folder on its machine"
              + " with --user-data-dir in the ChromeOptions.");
    }
    session.wire.post(null, "Browser.crash", Map.of());
    close();
    session = new ChromiumSession(server, options, null);
  }

  @Override
  public void setQuota(Set<String> origins, long bytes) {
    for (String origin : origins) {
      session.callInAnchor(
          "Storage.overrideQuotaForOrigin", Map.of("origin", origin, "quotaSize", bytes));
    }
  }

  @Override
  public void liftQuota(Set<String> origins) {
    for (String origin : origins) {
      session.callInAnchor("Storage.overrideQuotaForOrigin", Map.of("origin", origin));
    }
  }

  @Override
  public void clearStorage(Set<String> origins) {
    for (String origin : origins) {
      session.callInAnchor(
          "Storage.clearDataForOrigin", Map.of("origin", origin, "storageTypes", "all"));
    }
  }

  @Override
  public void close() {
    session.wire.close();
    if (sandbox != null) {
      sandbox.close();
    } else {
      session.driver.quit();
    }
  }
}
