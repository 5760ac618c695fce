package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.function.Supplier;

/** The live database with all that hangs on its connections. An import replaces the lot. */
final class OpenDatabase {
  final Values values;
  final Clock clock;
  final Sqlite sqlite;
  final Receipts receipts;
  final StatementCache statements = new StatementCache();
  final LiveQueries live;
  final Changes changes;
  final WriteRunner runner;
  final Readers readers;
  final ForeignKeys foreignKeys;
  final Room room;
  final Durability durability;

  /** A script that asked for a VACUUM has been committed. */
  boolean owesVacuum;

  private final OwnerContext owner;
  private int version;
  private int schemaAtVersion;
  private boolean committing;

  OpenDatabase(
      Platform platform, OwnerContext owner, Durability durability, Sqlite sqlite, Room room) {
    this.durability = durability;
    this.room = room;
    this.values = platform.values();
    this.clock = platform.clock();
    this.owner = owner;
    this.sqlite = sqlite;
    receipts = new Receipts(sqlite, values, clock);
    live = new LiveQueries(values, clock);
    Dependencies dependencies = new Dependencies(sqlite);
    changes = new Changes(dependencies, live::hasWatches);
    foreignKeys = new ForeignKeys(sqlite, dependencies);
    runner = new WriteRunner(sqlite, values, owner, changes, foreignKeys);
    readers = new Readers(this, owner);
    version = sqlite.version();
  }

  void close() {
    readers.close();
    sqlite.connection.close();
  }

  /** Changes whenever what a reader has learned about the schema may no longer hold. */
  int committedSchema() {
    return schemaAtVersion;
  }

  /**
   * Whether a reader could see a newer schema than {@link #version} and {@link #committedSchema}
   * tell of.
   */
  boolean isSchemaInDoubt() {
    return committing && sqlite.hasTouchedSchema();
  }

  /** How many migrations have been committed. */
  int version() {
    return version;
  }

  /** In a {@code rebuild}, foreign keys start off. */
  void begin(boolean rebuild) {
    room.beforeTransaction();
    runner.hasAdded = false;
    runner.wantsVacuum = false;
    runner.lostTriggers.forget();
    foreignKeys.start(rebuild ? ForeignKeys.Mode.OFF : ForeignKeys.Mode.USUAL);
    sqlite.begin();
  }

  /** Commits these calls' writes, or fails with the transaction still to be rolled back. */
  Promise<Void> commit(Supplier<List<Call>> writes) {
    return Promise.attempt(
            () -> {
              room.beforeCommit(runner.hasAdded);
              committing = true;
              return durability.change(writes, sqlite::commitSlowly);
            })
        .always(() -> committing = false)
        .then(
            done -> {
              committed();
              return Promise.done();
            });
  }

  /** The same with no pause, for a few of the library's own rows. */
  void commitAtOnce() {
    room.beforeCommit(runner.hasAdded);
    sqlite.commit();
    committed();
  }

  private void committed() {
    double stamp = receipts.stamp();
    room.committed();
    receipts.committed();
    foreignKeys.start(ForeignKeys.Mode.USUAL);
    owesVacuum |= runner.wantsVacuum;
    runner.lostTriggers.committed();
    publish();
    if (receipts.stamp() != stamp) {
      tellAll(Op.STAMP, receipts.stamp());
    }
  }

  void rollback() {
    sqlite.rollback();
    receipts.rolledBack();
    changes.take();
    foreignKeys.start(ForeignKeys.Mode.USUAL);
  }

  /** Adds a receipt to the open transaction. */
  void storeReceipt(Caller caller, List<Outcome> outcomes) {
    receipts.store(caller, outcomes, !room.isTight());
  }

  /** Something has been committed. Works out what that means for clients. */
  void publish() {
    live.committed(changes.take());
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
