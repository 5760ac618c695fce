package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.CallQueue;
import dev.tabbaton.platform.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs queued calls in one transaction, so that they share one flush. Each succeeds or fails as it
 * would have alone, and none is answered until what it saw is committed.
 */
final class GroupCommit {
  /** A call that takes longer than this steps back, so that its neighbours can commit first. */
  private static final double PATIENCE = 100;

  /** A read loses nothing by it, and can then run beside them. */
  private static final double PATIENCE_WITH_A_READ = 5;

  /**
   * Reads between a client's writes go into its receipt, so that the writes can share a flush. Past
   * this many bytes in a group, the next write waits for the read to be confirmed instead.
   */
  private static final int STORED_READS = 16 << 10;

  private final OpenDatabase db;
  private final Sqlite sqlite;
  private final CallQueue queue;
  private final List<Member> members = new ArrayList<>();
  private @Nullable Job running;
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

  boolean isRunning(Job job) {
    return job == running;
  }

  /** Whether it has a call of this client, in any of its sessions. */
  boolean involves(String client) {
    boolean found = running != null && running.call.session().client().equals(client);
    for (Member member : members) {
      found |= member.job.call.session().client().equals(client);
    }
    return found;
  }

  /** The calls that match are not run again. One that is running is stopped and undone. */
  void abandon(Predicate<Job> which) {
    for (Member member : members) {
      if (which.test(member.job)) {
        member.job.call.abandon();
      }
    }
    if (running != null && which.test(running)) {
      running.call.abandon();
      sqlite.pacer.stop();
    }
  }

  /**
   * Runs a write, or a read that must see its client's writes in this group. A job that has to run
   * alone needs an empty group. Calls to be run again go back to the queue.
   */
  Promise<Void> run(Job job, double now) {
    boolean first = members.isEmpty();
    double patience =
        first ? Double.POSITIVE_INFINITY : job.writes ? PATIENCE : PATIENCE_WITH_A_READ;
    double stopAt = Math.min(job.call.deadline(), now + patience);
    Caller.Counters before = job.caller.counters;
    running = job;
    job.caller.writing++;
    Promise<Void> ran =
        Promise.attempt(() -> start(job, first, now, stopAt))
            .handle(
                (results, thrown) -> {
                  running = null;
                  RuntimeException error =
                      thrown == null ? complete(job, first) : (RuntimeException) thrown;
                  if (error == null) {
                    join(job, before, Outcome.of(job.call, results, null));
                  } else {
                    job.caller.counters = before;
                    failed(job, error, first, stopAt < job.call.deadline());
                  }
                });
    return job.runsAlone() ? ran.then(done -> commit()) : ran;
  }

  private Promise<byte[]> start(Job job, boolean first, double now, double stopAt) {
    if (first) {
      db.begin(false);
    } else if (job.writes) {
      sqlite.mark();
    }
    return db.runner.run(job, now, stopAt, true);
  }

  /** Gives the reason why a job whose statements have run cannot stay, if there is one. */
  private @Nullable RuntimeException complete(Job job, boolean first) {
    try {
      if (job.call.isAbandoned()) {
        return SqlErrors.interrupted();
      } else if (job.foreignKeysBack) {
        db.foreignKeys.check();
      } else if (job.writes && sqlite.connection.hasDeferredViolations()) {
        return SqlErrors.foreignKey("");
      }
      if (job.writes && !first) {
        sqlite.keep();
      }
      return null;
    } catch (SqlException e) {
      return e;
    }
  }

  private void failed(Job job, RuntimeException thrown, boolean first, boolean early) {
    BatonException error = SqlErrors.of(thrown);
    boolean again = job.triesAgainAfter(error);
    if (first && again) {
      db.rollback();
      retryAlone(job);
    } else if (first) {
      db.rollback();
      failAlone(job, error);
    } else if (!sqlite.connection.inTransaction() || SqlErrors.fromFile(thrown)) {
      // It took the group with it, as ON CONFLICT ROLLBACK or an interrupted write does.
      retryAlone(job);
      undo().forEach(member -> putBack(member.job));
    } else {
      if (job.writes) {
        sqlite.undo();
      }
      if (again || job.call.isAbandoned() || (error.code() == Code.TIMEOUT && early)) {
        retryAlone(job);
      } else {
        join(job, job.caller.counters, Outcome.failure(job.call, error));
      }
    }
  }

  private void join(Job job, Caller.Counters before, Outcome outcome) {
    boolean storable = true;
    if (!job.writes && outcome.error() == null) {
      readBytes += outcome.results().length;
      if (readBytes > STORED_READS) {
        storable = false;
        job.caller.remember(outcome);
      }
    }
    members.add(new Member(job, before, outcome, storable));
  }

  /** Ends the group, and answers it or puts it back. */
  Promise<Void> commit() {
    if (members.isEmpty()) {
      return Promise.done();
    }
    List<Caller> writers = new ArrayList<>();
    return Promise.attempt(
            () -> {
              storeReceipts(writers);
              return db.commit(this::writes);
            })
        .handle((done, error) -> ended(writers, (RuntimeException) error));
  }

  private List<Call> writes() {
    List<Call> writes = new ArrayList<>();
    for (Member member : members) {
      if (member.job.writes && member.outcome.error() == null) {
        writes.add(member.job.call);
      }
    }
    return writes;
  }

  private void ended(List<Caller> writers, @Nullable RuntimeException thrown) {
    if (thrown == null) {
      writers.forEach(writer -> writer.unstored.clear());
      for (Member member : members) {
        answer(member.job, member.outcome, member.storable && writers.contains(member.job.caller));
      }
      members.clear();
      readBytes = 0;
      return;
    } else if (!(thrown instanceof SqlException)) {
      throw thrown;
    }
    BatonException error = SqlErrors.of(thrown);
    List<Member> failed = undo();
    if (failed.size() == 1) {
      failAlone(failed.get(0).job, error);
    } else {
      failed.forEach(member -> retryAlone(member.job)); // At the quota, some of them may fit.
    }
  }

  private void storeReceipts(List<Caller> writers) {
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
    if (job.call.isAbandoned() || (error.code() == Code.QUOTA && db.room.refused())) {
      retryAlone(job);
    } else {
      answer(job, Outcome.failure(job.call, error), false);
    }
  }

  private void retryAlone(Job job) {
    job.call.isolate();
    putBack(job);
  }

  private void putBack(Job job) {
    retries = true;
    job.caller.writing--;
    queue.putBack(job.call);
  }

  private void answer(Job job, Outcome outcome, boolean stored) {
    outcome.answer(job.call, db.values);
    job.caller.writing--;
    if (!stored) {
      job.caller.remember(outcome);
    }
  }
}
