package dev.tabbaton.browser.sqlite;

import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SyncFile;
import org.teavm.jso.JSObject;

/** The official SQLite wasm as a {@link SqlEngine}. */
public final class WasmEngine implements SqlEngine {
  private final Wasm wasm;
  private final Vfs vfs;
  private int opened;

  /** {@code sqlite3} is what the module's initializer resolved with. */
  public WasmEngine(JSObject sqlite3) {
    wasm = new Wasm(sqlite3);
    vfs = new Vfs(wasm);
  }

  @Override
  public SqlConnection open(SyncFile database, SyncFile wal, SyncFile journal) {
    String name = "db" + ++opened;
    vfs.mount(name, database, wal, journal);
    return new WasmConnection(wasm, vfs, name);
  }
}
