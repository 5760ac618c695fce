package dev.tabbaton.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.sql.wire.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs queued calls in one transaction, so that they share one flush. Each succeeds or fails as it
 * would have alone, and none is answered until what it saw is committed.
 */
final class GroupCommit {
  /** A call that takes longer than this steps back, so that its neighbours can commit first. */
  private static final double PATIENCE = 100;

  private final OpenDatabase db;
  private final Sqlite sqlite;
  private List<Member> members = new ArrayList<>();

  private record Member(Job job, Caller.Counters before, Outcome outcome) {}

  GroupCommit(OpenDatabase db) {
    this.db = db;
    sqlite = db.sqlite;
  }

  void run(Job job, double now) {
    if (job.solitary) {
      commit();
    }
    boolean first = members.isEmpty();
    boolean transacts = job.writes && !job.maintenance;
    double deadline = job.call.deadline();
    double stopAt = first ? deadline : Math.min(deadline, now + PATIENCE);
    Caller.Counters before = job.caller.counters;
    try {
      Outcome outcome = new Outcome(job.call.sequence(), attempt(job, first, now, stopAt), null);
      if (first && !transacts) {
        answer(job, outcome, true);
      } else {
        members.add(new Member(job, before, outcome));
      }
    } catch (RuntimeException e) {
      job.caller.counters = before;
      BatonException error = SqlErrors.of(e);
      if (first) {
        sqlite.rollback();
        answer(job, Outcome.failure(job.call, error), true);
      } else if (!sqlite.connection.inTransaction() || SqlErrors.fromFile(e)) {
        // It took the group with it, as ON CONFLICT ROLLBACK or an interrupted write does.
        runEach(undo(), false);
        runAlone(job);
      } else {
        if (transacts) {
          sqlite.undo();
        }
        if (error.code() == Code.TIMEOUT && stopAt < deadline) {
          runAlone(job);
        } else {
          members.add(new Member(job, before, Outcome.failure(job.call, error)));
        }
      }
    }
    if (job.solitary) {
      commit();
    }
  }

  private byte[] attempt(Job job, boolean first, double now, double stopAt) {
    if (job.operation == Op.WATCH) {
      return watch(job, now, stopAt);
    } else if (!job.writes || job.maintenance) {
      return db.runner.run(job, now, stopAt);
    }
    int broken = job.foreignKeysBack ? db.brokenReferences() : 0;
    if (first) {
      sqlite.begin(job.foreignKeysOff);
    } else {
      sqlite.mark();
    }
    byte[] results = db.runner.run(job, now, stopAt);
    if (job.foreignKeysBack) {
      db.checkReferences(broken);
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

  /** Ends the group, and answers it. */
  void commit() {
    if (!members.isEmpty()) {
      try {
        List<Caller> writers = storeReceipts();
        db.commit();
        writers.forEach(writer -> writer.unstored.clear());
        for (Member member : members) {
          answer(member.job, member.outcome, !writers.contains(member.job.caller));
        }
        members.clear();
      } catch (SqlException e) {
        BatonException error = SqlErrors.of(e);
        List<Member> failed = undo();
        if (failed.size() == 1) {
          answer(failed.get(0).job, Outcome.failure(failed.get(0).job.call, error), true);
        } else {
          runEach(failed, true); // At the quota, some of them may fit.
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
        if (member.job.caller == writer && member.job.operation != Op.WATCH) {
          outcomes.add(member.outcome);
        }
      }
      db.receipts.store(writer, outcomes);
    }
    db.receipts.tidy();
    return writers;
  }

  /** Rolls the group back, and gives its members. */
  private List<Member> undo() {
    sqlite.rollback();
    List<Member> undone = members;
    members = new ArrayList<>();
    for (int i = undone.size() - 1; i >= 0; i--) {
      undone.get(i).job.caller.counters = undone.get(i).before;
    }
    return undone;
  }

  private void runEach(List<Member> undone, boolean apart) {
    for (Member member : undone) {
      run(member.job, db.clock.now());
      if (apart) {
        commit();
      }
    }
  }

  private void runAlone(Job job) {
    commit();
    run(job, db.clock.now());
  }

  private void answer(Job job, Outcome outcome, boolean unstored) {
    outcome.answer(job.call, db.values);
    if (unstored && job.operation != Op.WATCH) {
      job.caller.remember(outcome);
    }
  }
}
