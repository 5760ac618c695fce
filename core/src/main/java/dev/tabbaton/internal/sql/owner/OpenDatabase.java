package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Values;
import java.util.List;

/** The live database with all that hangs on its connection. An import replaces the lot. */
final class OpenDatabase {
  final Values values;
  final Clock clock;
  final Sqlite sqlite;
  final Receipts receipts;
  final LiveQueries live;
  final Runner runner;
  final ForeignKeys foreignKeys;
  final Room room;
  private final OwnerContext owner;
  private int version;
  private int schemaAtVersion;

  OpenDatabase(Platform platform, OwnerContext owner, Sqlite sqlite, Room room) {
    this.room = room;
    this.values = platform.values();
    this.clock = platform.clock();
    this.owner = owner;
    this.sqlite = sqlite;
    receipts = new Receipts(sqlite, values, clock);
    live = new LiveQueries(values, sqlite);
    foreignKeys = new ForeignKeys(sqlite);
    runner = new Runner(sqlite, platform, owner, live, foreignKeys);
    version = sqlite.version();
  }

  /** How many migrations have been committed. */
  int version() {
    return version;
  }

  /** In a {@code rebuild}, foreign keys start off. */
  void begin(boolean rebuild) {
    room.beforeTransaction();
    runner.hasAdded = false;
    foreignKeys.start(rebuild ? ForeignKeys.Mode.OFF : ForeignKeys.Mode.USUAL);
    sqlite.begin();
  }

  /** Commits, or throws with the transaction still to be rolled back. */
  void commit() {
    double stamp = receipts.stamp();
    room.beforeCommit(runner.hasAdded);
    sqlite.commit();
    room.committed();
    receipts.committed();
    live.committed();
    foreignKeys.start(ForeignKeys.Mode.USUAL);
    if (receipts.stamp() != stamp) {
      tellAll(Op.STAMP, receipts.stamp());
    }
  }

  void rollback() {
    sqlite.rollback();
    receipts.rolledBack();
    foreignKeys.start(ForeignKeys.Mode.USUAL);
  }

  /** Adds a receipt to the open transaction. */
  void storeReceipt(Caller caller, List<Outcome> outcomes) {
    receipts.store(caller, outcomes, !room.isTight());
  }

  /** Tells clients what the transaction that just ended means for them. */
  void publish() {
    live.publish();
    if (schemaAtVersion != sqlite.schemaGeneration()) {
      schemaAtVersion = sqlite.schemaGeneration();
      int was = version;
      version = sqlite.version();
      if (version != was) {
        tellAll(Op.VERSION, version);
      }
    }
  }

  private void tellAll(int event, double subject) {
    for (Session session : owner.sessions()) {
      session.emit(values.list().add(event).add(subject));
    }
  }
}
