package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.sqlite.WasmEngine;
import dev.tabbaton.internal.sql.owner.Placement;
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
    Platform worker = BrowserPlatform.get();
    run(worker, new Placement(worker), load, bridge, definitions, collations);
  }

  static void run(
      Platform platform,
      Placement placement,
      JSObject load,
      JSObject bridge,
      JSObject definitions,
      JSObject collations) {
    DatabaseWorker.load(
        platform,
        placement,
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
