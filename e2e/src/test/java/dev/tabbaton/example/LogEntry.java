package dev.tabbaton.example;

import dev.tabbaton.browser.BrowserPlatform;
import org.teavm.jso.JSExport;

/** What TeaVM compiles into the log's worker. */
public final class LogEntry {
  private LogEntry() {}

  @JSExport
  public static void serve() {
    Log.serve(BrowserPlatform.get());
  }
}
