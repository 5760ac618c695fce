package dev.tabbaton.sql.owner;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.calls.Session;
import dev.tabbaton.calls.Term;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.wire.Op;
import java.util.ArrayList;
import java.util.List;

/** The live database with all that hangs on its connection. An import replaces the lot. */
final class OpenDatabase {
  final Values values;
  final Clock clock;
  final Sqlite sqlite;
  final Receipts receipts;
  final LiveQueries live;
  final Runner runner;
  private final Term term;
  private int version;
  private int schemaAtVersion;

  OpenDatabase(Platform platform, Term term, Sqlite sqlite) {
    this.values = platform.values();
    this.clock = platform.clock();
    this.term = term;
    this.sqlite = sqlite;
    receipts = new Receipts(sqlite, values, clock);
    live = new LiveQueries(values, sqlite);
    runner = new Runner(sqlite, platform, term, live);
    version = sqlite.version();
  }

  /** How many migrations have been committed. */
  int version() {
    return version;
  }

  /**
   * Commits, or throws with the transaction still to be rolled back.
   *
   * @throws IllegalStateException if the commit may have reached the disk, which only the next
   *     owner's recovery can tell
   */
  void commit() {
    try {
      sqlite.commit();
    } catch (SqlException e) {
      if (SqlErrors.fromFile(e) && SqlErrors.of(e).code() != Code.QUOTA) {
        throw new IllegalStateException("A commit is in doubt. " + SqlErrors.of(e).getMessage(), e);
      }
      throw e;
    }
  }

  /** Tells clients what the transaction that just ended means for them. */
  void publish() {
    live.publish();
    if (schemaAtVersion != sqlite.schemaGeneration()) {
      schemaAtVersion = sqlite.schemaGeneration();
      int was = version;
      version = sqlite.version();
      for (Session session : version == was ? List.<Session>of() : term.sessions()) {
        session.emit(values.list().add(Op.VERSION).add(version));
      }
    }
  }

  /** Rows that break a foreign key. Old data may have some, so a rebuild only must add none. */
  int brokenReferences() {
    try {
      return (int) sqlite.number("SELECT count(*) FROM pragma_foreign_key_check");
    } catch (SqlException e) {
      return 0; // The old schema has a bad key, which the rebuild may be about to mend.
    }
  }

  /** Throws if more rows break a foreign key than {@code before}. */
  void checkReferences(int before) {
    List<String> example = new ArrayList<>();
    int[] count = {0};
    sqlite.each(
        "PRAGMA foreign_key_check",
        row -> {
          if (count[0]++ == 0) {
            example.add(sqlite.text(row, 0) + " refers to a missing row of " + sqlite.text(row, 2));
          }
        });
    if (count[0] > before) {
      throw SqlErrors.foreignKey(": " + example.get(0));
    }
  }
}
