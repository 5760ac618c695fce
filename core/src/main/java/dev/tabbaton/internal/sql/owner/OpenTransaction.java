package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.internal.util.Queues;
import dev.tabbaton.internal.wire.Errors;
import dev.tabbaton.internal.wire.Hindrance;
import dev.tabbaton.platform.Value;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's transaction. It has the connection to itself until it commits or is rolled back. */
final class OpenTransaction {
  final Caller caller;
  private final OpenDatabase db;
  private final Sqlite sqlite;
  private final Call begin;
  private final int id;
  private final double idleLimit;
  private final double began;

  /** A migration's index, {@link Op#NONE} or {@link Op#REBUILD}. */
  private final int migration;

  private final Caller.Counters before;
  private final ArrayDeque<Call> calls = new ArrayDeque<>();
  private final ArrayDeque<Double> unconfirmedWrites = new ArrayDeque<>();
  private double idleSince = Double.POSITIVE_INFINITY;
  private @Nullable Job latest;
  private boolean wrote;
  private boolean over;

  /** The statement or the commit that has the connection. */
  private @Nullable Call running;

  /** Why it will be rolled back once that has stopped, unless it is a commit that succeeds. */
  private @Nullable BatonException doom;

  /** Begins the transaction, and says so. */
  OpenTransaction(OpenDatabase db, Call begin, double now) {
    began = now;
    this.db = db;
    this.sqlite = db.sqlite;
    this.begin = begin;
    caller = Caller.of(begin.session());
    id = begin.request().at(1).asInt();
    idleLimit = begin.request().at(2).asNumber();
    migration = begin.request().at(3).asInt();
    before = caller.counters;
    db.begin(migration != Op.NONE);
    begin.reply(db.values.bool(true));
  }

  boolean isOver() {
    return over;
  }

  boolean is(Session session, int transaction) {
    return !over && caller.session == session && id == transaction;
  }

  boolean beganWith(Session session, double sequence) {
    return caller.session == session && begin.sequence() == sequence;
  }

  void add(Call call) {
    calls.add(call);
  }

  /** The caller takes this statement for failed, so it must leave nothing in the commit. */
  void cancel(double sequence) {
    if (Queues.removeIf(calls, call -> call.sequence() == sequence)) {
      return;
    } else if (running != null
        && running.sequence() == sequence
        && !unconfirmedWrites.contains(sequence)) {
      sqlite.pacer.stop(); // A read. A commit takes no notice.
    } else if (unconfirmedWrites.contains(sequence)) {
      abort(
          new BatonException(
              Code.TIMEOUT,
              "The transaction was rolled back, as a write of it had run by the time it was aborted or timed out."));
    }
  }

  boolean hasCalls() {
    return !calls.isEmpty();
  }

  /** What calls that run out of time behind it are told. */
  Hindrance asHindrance() {
    String what = migration >= 0 ? "migration " + migration : "a transaction";
    String sql = latest == null ? null : latest.excerpt();
    return new Hindrance(
        what, caller.session.source(), began, sql == null ? null : "last statement: " + sql);
  }

  /** Others are waiting. Gives the time at which it will have sat idle for too long. */
  double idleDeadline(double now) {
    idleSince = Math.min(idleSince, now);
    return idleSince + idleLimit;
  }

  void notHoldingUp() {
    idleSince = Double.POSITIVE_INFINITY;
  }

  void expire() {
    abort(
        new BatonException(
            Code.TIMEOUT,
            "The transaction sat idle for "
                + (int) idleLimit
                + " ms while other calls waited, and was rolled back. Inside it, use tx and not"
                + " the database, and await nothing slow. Calls on the database were no part of it, and"
                + " still run."));
  }

  Promise<Void> runNext(double now) {
    Call call = calls.removeFirst();
    notHoldingUp();
    if (call.request().at(0).asInt() == Op.COMMIT) {
      return commit(call);
    }
    Job job;
    try {
      job = new Job(call, db, migration == Op.NONE ? Job.Place.TRANSACTION : Job.Place.REBUILD);
    } catch (BatonException e) {
      call.refuse(e);
      return Promise.done();
    }
    while (!unconfirmedWrites.isEmpty()
        && unconfirmedWrites.getFirst() <= caller.session.confirmed()) {
      unconfirmedWrites.removeFirst();
    }
    if (job.writes) {
      unconfirmedWrites.add(call.sequence());
    }
    // Releasing our savepoint would release the user's too, so those run without one.
    ForeignKeys.Mode keysBefore = db.foreignKeys.mode;
    boolean guarded = job.writes && !job.savepoints;
    running = call;
    latest = job;
    return Promise.attempt(
            () -> {
              if (guarded) {
                sqlite.mark();
              }
              return db.runner.run(job, now, call.deadline(), true);
            })
        .map(
            results -> {
              if (guarded) {
                sqlite.keep();
              }
              return results;
            })
        .handle(
            (results, error) -> {
              running = null;
              Outcome outcome = Outcome.of(call, results, error);
              if (doom != null) {
                call.refuse(doom);
                abort(doom);
                return;
              }
              outcome.answer(call, db.values);
              if (error == null) {
                wrote |= job.writes;
              } else {
                undo(job, (RuntimeException) error, guarded, keysBefore);
              }
            });
  }

  private void undo(Job job, RuntimeException error, boolean guarded, ForeignKeys.Mode keysBefore) {
    if (job.writes) {
      unconfirmedWrites.pollLast();
    }
    if (!sqlite.connection.inTransaction()
        || SqlErrors.fromFile(error)
        || (job.savepoints && job.count > 1)) {
      abort(SqlErrors.reworded(SqlErrors.of(error), "The transaction was rolled back: ", ""));
    } else if (guarded) {
      sqlite.undo();
      db.foreignKeys.mode = keysBefore;
    }
  }

  private Promise<Void> commit(Call call) {
    Outcome outcome = new Outcome(call.sequence(), Outcome.NOTHING, null);
    running = call;
    return Promise.attempt(
            () -> {
              if (migration != Op.NONE) {
                db.foreignKeys.check();
              }
              if (migration >= 0) {
                sqlite.schemaChanged();
                db.changes.anything();
                sqlite.once("PRAGMA user_version = " + (migration + 1));
              } else if (wrote) {
                db.storeReceipt(caller, List.of(outcome));
              }
              return db.commit(() -> List.of(call));
            })
        .handle(
            (done, thrown) -> {
              running = null;
              if (thrown != null) {
                BatonException error = SqlErrors.of((RuntimeException) thrown);
                call.fail(error);
                abort(error);
                return;
              } else if (wrote && migration < 0) {
                caller.unstored.clear();
              }
              outcome.answer(call, db.values);
              end(new BatonException(Code.MISUSE, "This transaction has ended."));
            });
  }

  /** Rolls it back as soon as it can, and tells its client why. */
  void abort(BatonException why) {
    if (running != null) {
      doom = why;
      sqlite.pacer.stop();
    } else if (!over) {
      db.rollback();
      if (why.code() == Code.QUOTA) {
        db.room.refused();
      }
      caller.counters = before;
      Value error = Errors.encode(db.values, why.with(Applied.NO));
      caller.session.emit(db.values.list().add(Op.ROLLBACK).add(id).add(error));
      caller.rolledBack = why;
      end(why);
    }
  }

  private void end(BatonException why) {
    over = true;
    while (!calls.isEmpty()) {
      calls.removeFirst().refuse(why);
    }
  }
}
