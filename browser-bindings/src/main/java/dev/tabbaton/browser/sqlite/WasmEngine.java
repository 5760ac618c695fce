package dev.tabbaton.browser.sqlite;

import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.SyncFile;
import java.util.List;
import java.util.function.Supplier;
import org.teavm.jso.JSObject;

/** The official SQLite wasm as a {@link SqlEngine}. */
public final class WasmEngine implements SqlEngine {
  final Wasm wasm;
  final Bridge bridge;
  final Vfs vfs;
  final Driver driver;
  final Functions functions;
  private int opened;

  /** Takes the exports of sqlite3.wasm, the bytes of {@code bridge.wat} and the app's functions. */
  public WasmEngine(JSObject exports, JSObject bridgeBytes, JSObject definitions) {
    wasm = new Wasm((Exports) exports);
    bridge = new Bridge(wasm);
    vfs = new Vfs(wasm, bridge);
    driver = new Driver(wasm);
    functions = new Functions(wasm, bridge, definitions);
    driver.drive = bridge.link(bridgeBytes, vfs.methods(), driver.methods(), functions.methods());
  }

  @Override
  public SqlConnection open(SyncFile database, SyncFile wal, SyncFile journal) {
    String name = "db" + ++opened;
    vfs.mount(name, database, wal, journal);
    return new WasmConnection(this, name, true);
  }

  @Override
  public void useTemporaryFiles(Supplier<SyncFile> files) {
    vfs.temporaryFiles = files;
  }

  /** A browser compiles each wasm function at its first call. */
  @Override
  public void rehearse() {
    SqlConnection scratch = new WasmConnection(this, ":memory:", true);
    for (String sql :
        List.of(
            "PRAGMA journal_mode = WAL",
            "CREATE TABLE t (a TEXT, b INTEGER, PRIMARY KEY (a, b)) WITHOUT ROWID",
            "CREATE TABLE u (id INTEGER PRIMARY KEY, c TEXT)",
            "BEGIN",
            "REPLACE INTO t VALUES ('a', 1)",
            "INSERT INTO u (c) SELECT name FROM sqlite_schema WHERE name GLOB 't*'",
            "SELECT b FROM t WHERE a = 'a' ORDER BY b",
            "SELECT c FROM u WHERE id = 1",
            "DELETE FROM t WHERE a = 'a' AND b <= 1",
            "COMMIT")) {
      SqlStatement statement = scratch.prepare(sql);
      statement.step();
      statement.close();
    }
    scratch.close();
  }
}
