package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SyncFile;

/**
 * SQLite for an emulated worker. It runs in memory, and writes each commit to the given files in
 * SQLite's own write-ahead log format, so kills, power loss and the quota act on real bytes. A
 * thousand instructions take a virtual millisecond. It never uses the rollback journal or temporary
 * files.
 */
public final class JdbcSqlEngine implements SqlEngine {
  private final Context context;

  /** Its connections end with {@code worker}. */
  public JdbcSqlEngine(Platform worker) {
    context = Origin.contextOf(worker);
  }

  @Override
  public SqlConnection open(SyncFile database, SyncFile wal, SyncFile journal) {
    return new JdbcConnection(context, new WalStore(database, wal, context.world().random()), true);
  }
}
