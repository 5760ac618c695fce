package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.sqlite.WasmEngine;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.sql.DatabaseWorker;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** What {@code tab-baton/sqlite/worker} calls. */
public final class SqliteWorkerEntry {
  private SqliteWorkerEntry() {}

  /** {@code load} takes the wasm's address or null, and resolves with its exports. */
  @JSExport
  public static void run(
      JSObject load, JSObject bridge, JSObject definitions, JSObject collations) {
    run(BrowserPlatform.get(), load, bridge, definitions, collations);
  }

  static void run(
      Platform platform,
      JSObject load,
      JSObject bridge,
      JSObject definitions,
      JSObject collations) {
    DatabaseWorker.load(
        platform,
        address ->
            Callbacks.call(
                    load,
                    JsValue.unwrap(
                        address == null
                            ? platform.values().nothing()
                            : platform.values().string(address)))
                .map(
                    exports ->
                        new WasmEngine(JsValue.unwrap(exports), bridge, definitions, collations)));
  }
}
