package dev.tabbaton.browser.sqlite;

import dev.tabbaton.internal.files.BlockCache;
import dev.tabbaton.internal.files.CachedFile;
import dev.tabbaton.internal.files.Overlay;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.SyncFile;
import java.util.function.Supplier;
import org.teavm.jso.JSObject;

/** The official SQLite wasm as a {@link SqlEngine}. */
public final class WasmEngine implements SqlEngine {
  final Wasm wasm;
  final Bridge bridge;
  final Vfs vfs;
  final Driver driver;
  final Functions functions;
  final Collations collations;
  private int opened;

  /**
   * Takes the exports of sqlite3.wasm, the bytes of {@code bridge.wat} and the app's functions and
   * collations.
   */
  public WasmEngine(JSObject exports, JSObject bridgeBytes, JSObject definitions, JSObject orders) {
    wasm = new Wasm((Exports) exports);
    bridge = new Bridge(wasm);
    vfs = new Vfs(wasm, bridge);
    driver = new Driver(wasm);
    functions = new Functions(wasm, bridge, definitions);
    collations = new Collations(wasm, bridge, orders);
    driver.drive =
        bridge.link(
            bridgeBytes,
            vfs.methods(),
            driver.methods(),
            functions.methods(),
            collations.methods());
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

  /**
   * A browser compiles each function at its first call. So this does what a new owner will, on
   * files in memory: it recovers from a log that was left behind, reads and writes.
   */
  @Override
  public void rehearse() {
    BlockCache cache = new BlockCache(1 << 20, () -> {});
    SyncFile main = new CachedFile(cache, new Overlay(null), false);
    SyncFile wal = new CachedFile(cache, new Overlay(null), true);
    SqlConnection last = open(main, wal, new Overlay(null));
    run(
        last,
        "PRAGMA journal_mode = WAL",
        "CREATE TABLE t (a TEXT, b INTEGER, PRIMARY KEY (a, b)) WITHOUT ROWID",
        "CREATE TABLE u (id INTEGER PRIMARY KEY, c TEXT)");
    SqlConnection next = open(main, wal, new Overlay(null));
    run(
        next,
        "PRAGMA temp_store = FILE",
        "PRAGMA cache_size = -2048",
        "PRAGMA wal_checkpoint(NOOP)",
        "BEGIN",
        "SAVEPOINT s",
        "REPLACE INTO t VALUES ('a', 1)",
        "INSERT INTO u (c) SELECT name FROM sqlite_schema WHERE name GLOB 't*'",
        "DELETE FROM t WHERE a = 'a' AND b < 1",
        "RELEASE s",
        "COMMIT");
    SqlConnection reader = next.openReader();
    run(
        reader,
        "SELECT max(b), count(*) FROM t",
        "SELECT b FROM t WHERE a = 'a' ORDER BY -b",
        "SELECT * FROM u WHERE id = 1");
    reader.close();
    next.close();
    last.close();
  }

  /** Nothing pauses on these connections, so each statement has ended when it returns. */
  private static void run(SqlConnection connection, String... statements) {
    for (String sql : statements) {
      SqlStatement statement = connection.prepare(sql);
      statement.run(() -> statement.columnSize(0) >= 0);
      statement.close();
    }
  }
}
