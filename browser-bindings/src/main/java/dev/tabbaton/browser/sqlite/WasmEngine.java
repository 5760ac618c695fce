package dev.tabbaton.browser.sqlite;

import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.SyncFile;
import java.util.List;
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

  /** A browser compiles each wasm function at its first call. */
  @Override
  public void rehearse() {
    SqlConnection scratch = new WasmConnection(wasm, vfs, ":memory:");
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
