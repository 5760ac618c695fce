package dev.tabbaton.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.calls.Alarm;
import dev.tabbaton.calls.Call;
import dev.tabbaton.calls.CallQueue;
import dev.tabbaton.calls.Handler;
import dev.tabbaton.calls.Session;
import dev.tabbaton.calls.Term;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.wire.Op;
import org.jspecify.annotations.Nullable;

/** Decides what runs next on the database: a lease's statement, a group of calls, or a backup. */
final class SqlHandler implements Handler {
  /** Short tasks let messages in, and let Chromium stop the worker when its page freezes. */
  private static final double SLICE = 10;

  private final Clock clock;
  private final Values values;
  private final Term term;
  private final CallQueue queue;
  private final Backups backups;
  private final Alarm idleAlarm;
  private final Runnable turn = this::turn;
  private OpenDatabase db;
  private GroupCommit group;
  private @Nullable Lease lease;

  /** Unsettled while an import or export has the database. */
  private Promise<Void> backup = Promise.done();

  private boolean turnScheduled;
  private boolean closed;

  SqlHandler(Platform platform, Term term, Backups backups, OpenDatabase db) {
    this.clock = platform.clock();
    this.values = platform.values();
    this.term = term;
    this.backups = backups;
    this.db = db;
    queue = term.queue();
    group = new GroupCommit(db);
    idleAlarm = new Alarm(clock, turn);
  }

  @Override
  public Value welcome(Session session, Value greeting) {
    Caller caller = new Caller(session, greeting.asInt());
    session.attach(caller);
    if (backups.isReplacing()) {
      return values.number(caller.migrations); // It will hear the truth in its next session.
    }
    db.receipts.recover(caller);
    return values.number(Math.max(0, db.version()));
  }

  @Override
  public boolean intercept(Call call) {
    if (backups.isReplacing()) {
      return false; // The session will be dismissed, and the call sent again.
    }
    Caller caller = Caller.of(call.session());
    if (call.isResent() && answeredBefore(call, caller)) {
      return true;
    }
    int transaction = call.request().at(1).asInt();
    if (transaction == 0 || call.request().at(0).asInt() == Op.BEGIN) {
      return false;
    } else if (lease != null && lease.is(call.session(), transaction)) {
      lease.add(call);
    } else if (caller.rolledBack != null && !call.isResent()) {
      call.refuse(caller.rolledBack);
    } else {
      call.refuse(ownerLeft());
    }
    return true;
  }

  private boolean answeredBefore(Call call, Caller caller) {
    Outcome outcome = caller.recovered.get((long) call.sequence());
    if (outcome != null) {
      outcome.answer(call, values);
      return true;
    } else if (db.receipts.mayHavePruned(call)) {
      call.refuse(
          new BatonException(
              Code.OWNER_LOST, "This call was sent so long ago that its receipt may be gone."));
      return true;
    }
    call.markUnapplied();
    return false;
  }

  @Override
  public void work() {
    // With other clients about, a write waits one task, so that theirs can share its flush.
    serve(term.sessions().size() == 1);
  }

  private void turn() {
    turnScheduled = false;
    try {
      serve(true);
    } catch (RuntimeException e) {
      term.abort(e);
    }
  }

  private void serve(boolean mayWrite) {
    double now = clock.now();
    double end = now + SLICE;
    for (int done = 1; !closed && backup.isSettled() && step(now, mayWrite); done++) {
      if (done % Term.FLUSH_EVERY == 0) {
        term.flush();
      }
      now = clock.now();
      if (now > end) {
        scheduleTurn();
        break;
      }
    }
    if (!closed && backup.isSettled() && (lease == null || lease.isOver())) {
      group.commit();
    }
    if (!backup.isSettled()) {
      queue.holdFor("An import or export is running.");
    }
    term.flush();
  }

  /** Whether it did something. */
  private boolean step(double now, boolean mayWrite) {
    if (lease != null && !lease.isOver()) {
      return stepLease(lease, now);
    }
    Call call = queue.peek(now);
    if (call == null) {
      return false;
    }
    Caller caller = Caller.of(call.session());
    caller.forgetConfirmed();
    int operation = call.request().at(0).asInt();
    if (caller.migrations != Op.NONE && caller.migrations < db.version()) {
      queue.remove();
      call.refuse(Op.outdated(term.topic(), db.version(), caller.migrations));
    } else if (operation >= Op.BEGIN) {
      queue.remove();
      group.commit();
      runExclusive(call, operation);
    } else {
      return stepGroup(call, now, mayWrite);
    }
    return true;
  }

  private boolean stepGroup(Call call, double now, boolean mayWrite) {
    Job job;
    try {
      job = new Job(call, db.sqlite, Job.Place.ALONE);
    } catch (BatonException e) {
      queue.remove();
      call.refuse(e);
      return true;
    }
    if (job.writes && !mayWrite && job.statements.size() == 1) {
      scheduleTurn();
      return false;
    }
    queue.remove();
    group.run(job, now);
    return true;
  }

  private boolean stepLease(Lease open, double now) {
    if (open.hasCalls()) {
      open.runNext(now);
      return true;
    } else if (queue.isEmpty()) {
      open.notHoldingUp();
    } else if (now >= open.idleDeadline(now)) {
      open.expire();
      return true;
    } else {
      idleAlarm.ringBy(open.idleDeadline(now));
      queue.holdFor(open.describe());
    }
    return false;
  }

  private void runExclusive(Call call, int operation) {
    if (operation == Op.BEGIN) {
      int migration = call.request().at(3).asInt();
      if (migration >= 0 && migration < db.version()) {
        call.reply(values.bool(false));
      } else {
        lease = new Lease(db, call);
      }
      return;
    }
    backup =
        backups
            .run(call, db)
            .map(
                current -> {
                  db = current;
                  group = new GroupCommit(current);
                  return current;
                })
            .toVoid();
    backup.listen(done -> scheduleTurn(), this::abort);
  }

  private void abort(Throwable why) {
    closed = true;
    term.abort(why);
  }

  private void scheduleTurn() {
    if (!turnScheduled) {
      turnScheduled = true;
      clock.nextTask(turn);
    }
  }

  @Override
  public void cancel(Session session, double sequence) {
    if (lease != null && lease.beganWith(session, sequence)) {
      lease.abort(ownerLeft());
    }
  }

  @Override
  public void event(Session session, Value event) {
    int subject = event.at(1).asInt();
    if (event.at(0).asInt() == Op.UNWATCH) {
      db.live.remove(session, subject);
    } else if (lease != null && lease.is(session, subject)) {
      lease.abort(new BatonException(Code.MISUSE, "This transaction has been rolled back."));
    }
  }

  @Override
  public void dropped(Session session, boolean forGood) {
    db.live.removeAll(session);
    if (lease != null && lease.caller.session == session) {
      lease.abort(ownerLeft());
    }
    if (forGood) {
      db.receipts.forget(Caller.of(session));
    }
  }

  @Override
  public Promise<Void> close() {
    closed = true;
    idleAlarm.cancel();
    if (lease != null) {
      lease.abort(ownerLeft());
    }
    return backup;
  }

  private BatonException ownerLeft() {
    return new BatonException(
        Code.OWNER_LOST,
        "The transaction was rolled back, as the owner of " + term.topic().label() + " changed.");
  }
}
