package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.internal.sql.wire.Packer;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;

/** Runs a job's statements as if its client had the connection to itself, up to a time limit. */
final class Runner {
  /** From here on, replies that are ready no longer wait for the job. */
  private static final double LONG = 20;

  /** Whether a statement that may add data has run since this was last cleared. */
  boolean hasAdded;

  private final Sqlite sqlite;
  private final SqlConnection connection;
  private final Values values;
  private final Clock clock;
  private final OwnerContext owner;
  private final LiveQueries live;
  private final ForeignKeys foreignKeys;
  private final Packer packer = new Packer();
  private Caller.Counters counters = Caller.Counters.ZERO;
  private int totalBefore;
  private double limit = Double.POSITIVE_INFINITY;
  private double flushAt = Double.POSITIVE_INFINITY;

  Runner(
      Sqlite sqlite,
      Platform platform,
      OwnerContext owner,
      LiveQueries live,
      ForeignKeys foreignKeys) {
    this.foreignKeys = foreignKeys;
    this.sqlite = sqlite;
    this.connection = sqlite.connection;
    this.values = platform.values();
    this.clock = platform.clock();
    this.owner = owner;
    this.live = live;
    connection.onProgress(this::isLate);
    // Within a statement that has changed rows, as in a trigger, the real counts are its own.
    connection.defineFunction(
        "changes", () -> changedSoFar() == 0 ? counters.changes() : connection.changes());
    connection.defineFunction("total_changes", () -> counters.total() + changedSoFar());
  }

  /** Gives the packed results. At {@code stopAt} it throws {@code SQLITE_INTERRUPT}. */
  byte[] run(Job job, double now, double stopAt) {
    try {
      return runAll(job, now, stopAt);
    } catch (SqlEngine.StackOverflow e) {
      // No other worker would do better, so the call is answered before this one ends.
      String message =
          "The SQL nests too deeply for the browser's stack, as with hundreds of views, triggers or"
              + " cascades in a chain. The worker was replaced.";
      BatonException error = new BatonException(Code.WORKER_FAILED, message, Applied.NO, null);
      job.call.fail(error);
      owner.abort(error);
      throw e;
    } finally {
      packer.shrink();
    }
  }

  private byte[] runAll(Job job, double now, double stopAt) {
    counters = job.caller.counters;
    connection.setLastInsertRowid(counters.lastRowid());
    packer.start();
    flushAt = now + LONG;
    int count = job.statements.size();
    for (int i = 0; i < count; i++) {
      Prepared prepared = job.statements.get(i);
      try {
        step(job, i, stopAt);
      } catch (RuntimeException e) {
        if (count == 1 ? !SqlErrors.isVague(e) : SqlErrors.fromFile(e)) {
          throw e;
        }
        String which = count == 1 ? "" : " " + (i + 1) + " of " + count;
        String where = " (in statement" + which + ": " + prepared.text.excerpt() + ")";
        throw SqlErrors.reworded(SqlErrors.of(e), "", where);
      }
    }
    job.caller.counters = counters;
    return job.operation == Op.EXEC ? Outcome.NOTHING : packer.finish();
  }

  /** The results of a job whose work was done in another way. */
  byte[] noRows(Job job) {
    packer.start();
    packer.beginResult();
    packer.endResult(0, job.caller.counters.lastRowid(), 0, 0, 0);
    return job.operation == Op.EXEC ? Outcome.NOTHING : packer.finish();
  }

  private void step(Job job, int index, double stopAt) {
    Prepared prepared = job.statements.get(index);
    Statement text = prepared.text;
    Kind kind = text.kind();
    if (kind != Kind.READ
        && kind != Kind.WRITE
        && (job.passedOver.contains(index) || prepare(text))) {
      packer.beginResult();
      packer.endResult(0, counters.lastRowid(), 0, 0, 0);
      return;
    }
    foreignKeys.before(
        text, index + 1 < job.statements.size() ? job.statements.get(index + 1).text : null);
    hasAdded |= prepared.adds;
    totalBefore = connection.totalChanges();
    limit = stopAt;
    try {
      if (index > 0 && isLate()) {
        throw SqlErrors.interrupted();
      }
      SqlStatement statement = prepared.open(sqlite);
      Parameters.bind(statement, text, job.parameters(index, values));
      read(statement, prepared, job.operation);
    } finally {
      limit = Double.POSITIVE_INFINITY;
      prepared.release();
    }
    if (kind == Kind.WRITE && changedSoFar() != 0) {
      live.wrote(prepared);
    }
  }

  /** Gets ready for a statement that is no plain read or write. Whether that was all it needs. */
  private boolean prepare(Statement text) {
    switch (text.kind()) {
      // A script's own transaction nests inside the one that makes it all or nothing.
      case BEGIN -> sqlite.run("SAVEPOINT tab_baton_script");
      case COMMIT -> sqlite.run("RELEASE tab_baton_script");
      case ROLLBACK -> {
        sqlite.run("ROLLBACK TO tab_baton_script");
        sqlite.run("RELEASE tab_baton_script");
        sqlite.undone();
      }
      case SAVEPOINT -> {
        sqlite.undone();
        return false;
      }
      case SETTING -> {
        if (text.pragma().equals("foreign_keys")) {
          foreignKeys.set(text.setsForeignKeys(true));
        } else {
          sqlite.settingChanged();
          return false;
        }
      }
      default -> {
        sqlite.schemaChanged();
        live.everythingChanged();
        return false;
      }
    }
    return true;
  }

  private void read(SqlStatement statement, Prepared prepared, int operation) {
    boolean more = statement.step();
    boolean keep = operation != Op.EXEC;
    int columns = keep ? statement.columnCount() : 0;
    int names = operation == Op.VALUES ? 0 : columns;
    int rows = 0;
    if (keep) {
      packer.beginResult();
      for (int i = 0; i < names; i++) {
        packer.name(namesOf(prepared, statement).get(i));
      }
    }
    for (; more; more = statement.step(), rows++) {
      packer.row(statement, columns);
    }
    int changes = 0;
    if (prepared.text.kind() == Kind.WRITE) {
      changes = connection.changes();
      counters =
          new Caller.Counters(
              connection.lastInsertRowid(), changes, counters.total() + changedSoFar());
    }
    if (keep) {
      // A live query's bytes must not differ unless its rows do.
      long lastRowid = operation == Op.WATCH ? 0 : counters.lastRowid();
      packer.endResult(changes, lastRowid, columns, names, rows);
    }
  }

  private List<byte[]> namesOf(Prepared prepared, SqlStatement statement) {
    if (prepared.names == null) {
      prepared.names = new ArrayList<>();
      for (int i = 0; i < statement.columnCount(); i++) {
        prepared.names.add(values.encode(statement.columnName(i)));
      }
    }
    return prepared.names;
  }

  private int changedSoFar() {
    return connection.totalChanges() - totalBefore;
  }

  private boolean isLate() {
    double now = clock.now();
    owner.beat(now);
    if (now > flushAt) {
      flushAt = Double.POSITIVE_INFINITY;
      owner.flush();
    }
    return now >= limit;
  }
}
