package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.CallQueue;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.SqlException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs queued calls in one transaction, so that they share one flush. Each succeeds or fails as it
 * would have alone, and none is answered until what it saw is committed.
 */
final class GroupCommit {
  /** A call that takes longer than this steps back, so that its neighbours can commit first. */
  private static final double PATIENCE = 100;

  /**
   * Reads between a client's writes go into its receipt, so that the writes can share a flush. Past
   * this many bytes in a group, the next write waits for the read to be confirmed instead.
   */
  private static final int STORED_READS = 16 << 10;

  private final OpenDatabase db;
  private final Sqlite sqlite;
  private final CallQueue queue;
  private final List<Member> members = new ArrayList<>();
  private int readBytes;
  private boolean retries;

  /** If it is {@code storable}, it goes into its client's receipt, should there be one. */
  private record Member(Job job, Caller.Counters before, Outcome outcome, boolean storable) {}

  GroupCommit(OpenDatabase db, CallQueue queue) {
    this.db = db;
    this.queue = queue;
    sqlite = db.sqlite;
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  /** Whether calls went back to the queue since this was last asked. */
  boolean takeRetries() {
    boolean any = retries;
    retries = false;
    return any;
  }

  /**
   * A job that has to run alone needs an empty group. Calls to be run again go back to the queue.
   */
  void run(Job job, double now) {
    boolean first = members.isEmpty();
    double deadline = job.call.deadline();
    double stopAt = first ? deadline : Math.min(deadline, now + PATIENCE);
    Caller.Counters before = job.caller.counters;
    try {
      Outcome outcome = new Outcome(job.call.sequence(), attempt(job, first, now, stopAt), null);
      if (first && !job.writes) {
        answer(job, outcome, false);
      } else {
        join(job, before, outcome);
      }
    } catch (RuntimeException e) {
      job.caller.counters = before;
      BatonException error = SqlErrors.of(e);
      if (first) {
        db.rollback();
        failAlone(job, error);
      } else if (!sqlite.connection.inTransaction() || SqlErrors.fromFile(e)) {
        // It took the group with it, as ON CONFLICT ROLLBACK or an interrupted write does.
        retryAlone(job);
        undo().forEach(member -> queue.putBack(member.job.call));
      } else {
        if (job.writes) {
          sqlite.undo();
        }
        if (error.code() == Code.TIMEOUT && stopAt < deadline) {
          retryAlone(job);
        } else {
          join(job, before, Outcome.failure(job.call, error));
        }
      }
    }
    if (job.runsAlone()) {
      commit();
    }
  }

  private void join(Job job, Caller.Counters before, Outcome outcome) {
    boolean storable = job.operation != Op.WATCH;
    if (storable && !job.writes && outcome.error() == null) {
      readBytes += outcome.results().length;
      if (readBytes > STORED_READS) {
        storable = false;
        job.caller.remember(outcome);
      }
    }
    members.add(new Member(job, before, outcome, storable));
  }

  private byte[] attempt(Job job, boolean first, double now, double stopAt) {
    if (job.operation == Op.WATCH) {
      return watch(job, now, stopAt);
    } else if (!job.writes) {
      return db.runner.run(job, now, stopAt);
    }
    int broken = job.foreignKeysBack ? db.foreignKeys.countBroken() : 0;
    if (first) {
      db.begin(false);
    } else {
      sqlite.mark();
    }
    byte[] results = db.runner.run(job, now, stopAt);
    if (job.foreignKeysBack) {
      db.foreignKeys.check(broken);
    } else if (sqlite.connection.hasDeferredViolations()) {
      throw SqlErrors.foreignKey("");
    }
    if (!first) {
      sqlite.keep();
    }
    return results;
  }

  private byte[] watch(Job job, double now, double stopAt) {
    Prepared query = job.statements.get(0);
    try {
      return db.runner.run(job, now, stopAt);
    } finally {
      db.live.arm(job.call, query);
    }
  }

  /** Ends the group, and answers it or puts it back. */
  void commit() {
    if (!members.isEmpty()) {
      try {
        List<Caller> writers = storeReceipts();
        db.commit();
        writers.forEach(writer -> writer.unstored.clear());
        for (Member member : members) {
          answer(
              member.job, member.outcome, member.storable && writers.contains(member.job.caller));
        }
        members.clear();
        readBytes = 0;
      } catch (SqlException e) {
        BatonException error = SqlErrors.of(e);
        List<Member> failed = undo();
        if (failed.size() == 1) {
          failAlone(failed.get(0).job, error);
        } else {
          failed.forEach(member -> retryAlone(member.job)); // At the quota, some of them may fit.
        }
      }
    }
    db.publish();
  }

  private List<Caller> storeReceipts() {
    List<Caller> writers = new ArrayList<>();
    for (Member member : members) {
      Caller caller = member.job.caller;
      if (member.job.writes && member.outcome.error() == null && !writers.contains(caller)) {
        writers.add(caller);
      }
    }
    for (Caller writer : writers) {
      List<Outcome> outcomes = new ArrayList<>();
      for (Member member : members) {
        if (member.job.caller == writer && member.storable) {
          outcomes.add(member.outcome);
        }
      }
      db.storeReceipt(writer, outcomes);
    }
    return writers;
  }

  /** Rolls the group back, and gives its members from the last to the first. */
  private List<Member> undo() {
    db.rollback();
    readBytes = 0;
    List<Member> undone = new ArrayList<>();
    while (!members.isEmpty()) {
      Member member = members.remove(members.size() - 1);
      member.job.caller.counters = member.before;
      // A read that runs again must not hold up the writes before it.
      member.job.caller.lastUnstoredRead = member.job.awaitedRead;
      undone.add(member);
    }
    return undone;
  }

  private void failAlone(Job job, BatonException error) {
    if (error.code() == Code.QUOTA && db.room.refused()) {
      retryAlone(job);
    } else {
      answer(job, Outcome.failure(job.call, error), false);
    }
  }

  private void retryAlone(Job job) {
    retries = true;
    job.call.isolate();
    queue.putBack(job.call);
  }

  private void answer(Job job, Outcome outcome, boolean stored) {
    outcome.answer(job.call, db.values);
    if (!stored && job.operation != Op.WATCH) {
      job.caller.remember(outcome);
    }
  }
}
