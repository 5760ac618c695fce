package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.util.Alarm;
import java.util.List;
import java.util.Objects;

/**
 * Work on the database as a whole, done between transactions: it erases the outcomes that clients
 * have confirmed, gives room back to the site, and runs VACUUM and checkpoints.
 */
final class Upkeep {
  /**
   * A client that goes on writing replaces its receipts sooner than this, with no extra flush. It
   * is short because a page that is about to reload takes its worker, and its confirmations, with
   * it.
   */
  private static final double SWEEP_AFTER = 10;

  /** Files that were cut by less than this are reopened only when room is wanted. */
  private static final long WORTH_REOPENING = 8 << 20;

  private final OpenDatabase db;
  private final Sqlite sqlite;
  private final OwnerContext owner;
  private final Alarm alarm;
  private double sweepAt = Double.POSITIVE_INFINITY;

  /** {@code alarm} wakes the handler. */
  Upkeep(OpenDatabase db, OwnerContext owner, Alarm alarm) {
    this.db = db;
    this.sqlite = db.sqlite;
    this.owner = owner;
    this.alarm = alarm;
  }

  /** Asks for outcomes with values in them to be confirmed, and plans a sweep of those that are. */
  void plan() {
    boolean wanted = sweepAt == 0;
    for (Session session : owner.sessions()) {
      double exposed = Caller.of(session).lastExposed;
      session.remind(exposed);
      wanted |= exposed > 0 && exposed <= session.confirmed();
    }
    sweepAt = wanted ? Math.min(sweepAt, db.clock.now() + SWEEP_AFTER) : Double.POSITIVE_INFINITY;
    alarm.ringBy(sweepAt);
  }

  /** Erases at once what a client with no session has confirmed. */
  void erase(String client, double confirmed) {
    db.receipts.noteAbsent(client, confirmed);
    sweepAt = 0;
  }

  /**
   * Whether writes have to wait for the reads that are running, which keep the log from starting
   * over.
   */
  boolean isUrgent() {
    return db.room.isWanted() || db.room.isLogLong() || db.owesVacuum;
  }

  boolean isDue(double now) {
    return now >= sweepAt
        || (db.readers.isIdle() && (isUrgent() || owner.files().cut() > WORTH_REOPENING));
  }

  /** Does what {@link #isDue}. */
  Promise<Void> run(double now) {
    if (now >= sweepAt) {
      sweep();
      return Promise.done();
    } else if (db.room.isWanted()) {
      db.room.free();
    } else if (db.room.isLogLong()) {
      db.room.trim();
    } else if (db.owesVacuum) {
      return vacuumAfterScript();
    }
    return owner.reopenCutFiles();
  }

  /** The script has its answer, so a VACUUM that fails, as for want of room, is left undone. */
  private Promise<Void> vacuumAfterScript() {
    db.owesVacuum = false;
    sweep();
    db.room.trim();
    return Promise.attempt(
            () -> {
              db.room.beforeVacuum();
              return db.durability.change(
                  List::of, () -> sqlite.eachSlowly("VACUUM", Double.POSITIVE_INFINITY, row -> {}));
            })
        .recover(error -> Promise.resolved(SqlErrors.of((RuntimeException) error)).toVoid())
        .then(
            done -> {
              db.room.trim();
              db.changes.anything();
              db.publish();
              return owner.reopenCutFiles();
            });
  }

  void sweep() {
    sweepAt = Double.POSITIVE_INFINITY;
    if (!trySweep(true)) {
      trySweep(false);
    }
    db.receipts.swept(owner.sessions());
  }

  private boolean trySweep(boolean overwrite) {
    try {
      return Room.ifRoom(
          () -> {
            db.begin(false);
            if (db.receipts.sweep(owner.sessions(), overwrite)) {
              db.commitAtOnce();
            }
          });
    } finally {
      db.rollback();
    }
  }

  /**
   * Leaves no confirmed outcome in the table, nor in the log if a connection is {@code closing}.
   */
  void finish(boolean closing) {
    sweep();
    if (closing && sqlite.framesInLog() > 0) {
      db.room.trim();
    }
  }

  /**
   * Runs and answers a VACUUM or a checkpoint. Neither has a receipt, as repeating it is harmless.
   */
  Promise<Void> maintain(Job job) {
    boolean vacuum = Objects.requireNonNull(job.maintenance).pragma().isEmpty();
    return Promise.attempt(() -> vacuum ? vacuum(job) : runNow(job))
        .map(results -> new Outcome(job.call.sequence(), results, null))
        .recover(
            error ->
                Promise.resolved(Outcome.failure(job.call, SqlErrors.of((RuntimeException) error))))
        .then(
            outcome -> {
              if (vacuum) {
                db.room.trim();
              }
              return owner.reopenCutFiles().map(reopened -> outcome);
            })
        .then(
            outcome -> {
              if (!job.call.isAbandoned()) {
                outcome.answer(job.call, db.values);
              }
              db.changes.anything();
              db.publish();
              return Promise.done();
            });
  }

  /**
   * Without room for a copy it gives up the free pages where they are, which may make that room.
   */
  private Promise<byte[]> vacuum(Job job) {
    sweep();
    db.room.trim();
    return rebuild(job)
        .recover(error -> Room.isQuota(error) ? shrinkInPlace(job) : Promise.rejected(error));
  }

  private Promise<byte[]> shrinkInPlace(Job job) {
    db.room.refused();
    db.room.free();
    boolean inPlace = sqlite.number("PRAGMA auto_vacuum") != 0;
    return (inPlace ? releaseFreePages(job.call) : Promise.done())
        .then(released -> owner.reopenCutFiles())
        .then(
            reopened ->
                rebuild(job)
                    .recover(
                        error ->
                            inPlace && Room.isQuota(error)
                                ? Promise.resolved(db.runner.noRows(job))
                                : Promise.rejected(error)));
  }

  private Promise<byte[]> rebuild(Job job) {
    return Promise.attempt(
        () -> {
          db.room.beforeVacuum();
          // It can give rows other rowids.
          return db.durability.change(() -> List.of(job.call), () -> runNow(job));
        });
  }

  private Promise<byte[]> runNow(Job job) {
    return db.runner.run(
        job, db.clock.now(), job.call.isAbandoned() ? 0 : job.call.deadline(), true);
  }

  /** A few at a time, each lot in a transaction that fits in the log's reserve. */
  private Promise<Void> releaseFreePages(Call call) {
    int[] lot = {Math.max(1, db.room.reservedPages() / 3)};
    return Promise.loop(
        () -> {
          if (sqlite.number("PRAGMA freelist_count") == 0) {
            db.room.trim();
            return Promise.resolved(false);
          } else if (db.clock.now() > call.deadline() || call.isAbandoned()) {
            throw SqlErrors.interrupted();
          }
          Runnable release = () -> sqlite.once("PRAGMA incremental_vacuum(" + lot[0] + ")");
          if (lot[0] == 1) {
            release.run();
          } else if (!Room.ifRoom(release)) {
            db.rollback();
            lot[0] /= 2;
          }
          sqlite.backfill();
          Promise<Boolean> later = new Promise<>();
          db.clock.nextTask(() -> later.resolve(true));
          return later;
        });
  }
}
