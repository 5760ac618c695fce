package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.owner.CallQueue;
import dev.tabbaton.internal.owner.Handler;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.internal.util.Alarm;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import org.jspecify.annotations.Nullable;

/**
 * Decides what runs next on the database: a transaction's statement, a group of calls, a backup or
 * upkeep.
 */
final class SqlHandler implements Handler {
  /** Short tasks let messages in, and let Chromium stop the worker when its page freezes. */
  private static final double SLICE = 10;

  /** How long a VACUUM waits for other tabs to confirm the outcomes that it should erase. */
  private static final double CONFIRMATION = 100;

  private final Clock clock;
  private final Values values;
  private final OwnerContext owner;
  private final CallQueue queue;
  private final Backups backups;
  private final Alarm alarm;
  private final Runnable turn = this::turn;
  private OpenDatabase db;
  private GroupCommit group;
  private Upkeep upkeep;
  private @Nullable OpenTransaction transaction;

  /** Unsettled while a backup or upkeep has the database. */
  private Promise<Void> busy = Promise.done();

  private String busyWith = "";
  private double vacuumAt = Double.POSITIVE_INFINITY;

  private boolean turnScheduled;
  private boolean closed;

  SqlHandler(Platform platform, OwnerContext owner, Backups backups, OpenDatabase db) {
    this.clock = platform.clock();
    this.values = platform.values();
    this.owner = owner;
    this.backups = backups;
    this.db = db;
    queue = owner.queue();
    alarm = new Alarm(clock, turn);
    group = new GroupCommit(db, queue);
    upkeep = new Upkeep(db, owner, alarm);
  }

  @Override
  public Value welcome(Session session, Value greeting) {
    Caller caller = new Caller(session, greeting.asInt());
    session.attach(caller);
    // While the database is being replaced, it will hear the truth in its next session.
    int version = caller.migrations;
    if (!backups.isReplacing()) {
      db.receipts.recover(caller);
      version = Math.max(0, db.version());
    }
    return values.list().add(version).add(db.receipts.stamp());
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
    int id = call.request().at(1).asInt();
    if (id == 0 || call.request().at(0).asInt() == Op.BEGIN) {
      return false;
    } else if (transaction != null && transaction.is(call.session(), id)) {
      transaction.add(call);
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
    serve(owner.sessions().size() == 1);
  }

  private void turn() {
    turnScheduled = false;
    try {
      serve(true);
    } catch (RuntimeException e) {
      owner.abort(e);
    }
    owner.workedAlone();
  }

  private void serve(boolean mayWrite) {
    double now = clock.now();
    double end = now + SLICE;
    for (int done = 1; isFree() && step(now, mayWrite); done++) {
      if (done % OwnerContext.FLUSH_EVERY == 0) {
        owner.flush();
      }
      now = clock.now();
      if (now > end + SLICE) {
        // A browser may run the next task before the messages that have piled up, such as a
        // cancellation.
        alarm.ringBy(now + 1);
        break;
      } else if (now > end) {
        scheduleTurn();
        break;
      }
    }
    if (isFree() && (transaction == null || transaction.isOver())) {
      group.commit();
      upkeep.plan();
      if (group.takeRetries() || upkeep.isDue(now)) {
        scheduleTurn();
      }
    }
    if (!busy.isSettled()) {
      queue.holdFor(busyWith);
    }
    owner.flush();
  }

  private boolean isFree() {
    return !closed && busy.isSettled() && owner.isSound();
  }

  /** Whether it did something. */
  private boolean step(double now, boolean mayWrite) {
    if (transaction != null && !transaction.isOver()) {
      return stepTransaction(transaction, now);
    } else if (group.isEmpty() && upkeep.isDue(now)) {
      occupy("The owner is making room.", upkeep.run(now));
      return true;
    }
    Call call = queue.peek(now);
    if (call == null) {
      return false;
    }
    Caller caller = Caller.of(call.session());
    int operation = call.request().at(0).asInt();
    if (caller.migrations != Op.NONE && caller.migrations < db.version()) {
      queue.remove();
      call.refuse(Op.outdated(owner.topic(), db.version(), caller.migrations));
    } else if (operation < Op.BEGIN) {
      return stepJob(call, now, mayWrite);
    } else if (!group.isEmpty()) {
      group.commit();
    } else if (operation >= Op.IMPORT && caller.lastUnstoredRead > call.session().confirmed()) {
      queue.parkUntilConfirmed(caller.lastUnstoredRead);
    } else {
      queue.remove();
      runExclusive(call, operation);
    }
    return true;
  }

  private boolean stepJob(Call call, double now, boolean mayWrite) {
    Job job;
    try {
      job = new Job(call, db, Job.Place.ALONE);
    } catch (BatonException e) {
      queue.remove();
      call.refuse(e);
      return true;
    }
    boolean awaitsRead = job.writes && job.awaitedRead > call.session().confirmed();
    if (!group.isEmpty() && (awaitsRead || job.runsAlone())) {
      group.commit();
    } else if (awaitsRead) {
      queue.parkUntilConfirmed(job.awaitedRead);
    } else if (job.maintenance) {
      if (awaitsConfirmations(now)) {
        return false;
      }
      queue.remove();
      occupy("A VACUUM or checkpoint is running.", upkeep.maintain(job));
    } else if (job.writes && !mayWrite && job.statements.size() == 1) {
      scheduleTurn();
      return false;
    } else {
      queue.remove();
      group.run(job, now);
    }
    return true;
  }

  /** A tab that has an answer confirms it only later, unless it is asked. */
  private boolean awaitsConfirmations(double now) {
    vacuumAt = Math.min(vacuumAt, now + CONFIRMATION);
    boolean waits = false;
    for (Session session : owner.sessions()) {
      double exposed = Caller.of(session).lastExposed;
      session.remind(exposed);
      waits |= exposed > session.confirmed() && now < vacuumAt;
    }
    vacuumAt = waits ? vacuumAt : Double.POSITIVE_INFINITY;
    alarm.ringBy(vacuumAt);
    return waits;
  }

  private boolean stepTransaction(OpenTransaction open, double now) {
    if (open.hasCalls()) {
      open.runNext(now);
      return true;
    } else if (queue.isEmpty()) {
      open.notHoldingUp();
    } else if (now >= open.idleDeadline(now)) {
      open.expire();
      return true;
    } else {
      alarm.ringBy(open.idleDeadline(now));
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
        transaction = new OpenTransaction(db, call);
      }
      return;
    }
    if (operation >= Op.IMPORT) {
      upkeep.sweep();
    }
    occupy(
        "An import or export is running.",
        backups
            .run(call, db)
            .then(
                current -> {
                  if (current != db) {
                    db = current;
                    group = new GroupCommit(current, queue);
                    upkeep = new Upkeep(current, owner, alarm);
                  }
                  return owner.reopenCutFiles();
                }));
  }

  private void occupy(String why, Promise<Void> work) {
    busyWith = why;
    busy = work;
    work.listen(done -> scheduleTurn(), owner::abort);
  }

  private void scheduleTurn() {
    if (!turnScheduled) {
      turnScheduled = true;
      clock.nextTask(turn);
    }
  }

  @Override
  public void cancel(Session session, double sequence) {
    if (transaction != null && transaction.beganWith(session, sequence)) {
      transaction.abort(ownerLeft());
    } else if (transaction != null && transaction.caller.session == session) {
      transaction.cancel(sequence);
    }
    backups.abandon(call -> call.session() == session && call.sequence() == sequence);
  }

  @Override
  public void confirmed(Session session) {
    Caller.of(session).forgetConfirmed();
  }

  @Override
  public void event(Session session, Value event) {
    int subject = event.at(1).asInt();
    if (event.at(0).asInt() == Op.UNWATCH) {
      db.live.remove(session, subject);
    } else if (event.at(0).asInt() == Op.CHUNK) {
      backups.chunkTaken(session, subject);
    } else if (transaction != null && transaction.is(session, subject)) {
      transaction.abort(new BatonException(Code.MISUSE, "This transaction has been rolled back."));
    }
  }

  @Override
  public void dropped(Session session) {
    db.live.removeAll(session);
    if (transaction != null && transaction.caller.session == session) {
      transaction.abort(ownerLeft());
    }
    backups.abandon(call -> call.session() == session);
    if (Caller.of(session).lastExposed > 0) {
      upkeep.erase(session.client(), session.confirmed());
    }
  }

  @Override
  public void left(String client) {
    upkeep.erase(client, Double.POSITIVE_INFINITY);
  }

  @Override
  public boolean keepsReceipts() {
    return true;
  }

  @Override
  public boolean isIdle() {
    return busy.isSettled() && (transaction == null || transaction.isOver());
  }

  @Override
  public boolean dispose() {
    db.sqlite.connection.close();
    return true;
  }

  @Override
  public Promise<Void> finish(boolean closing) {
    closed = true;
    alarm.cancel();
    if (!owner.isSound()) {
      return Promise.rejected(ownerLeft());
    }
    if (transaction != null) {
      transaction.abort(ownerLeft());
    }
    return busy.then(
        free -> {
          upkeep.finish(closing);
          return owner.isSound() ? Promise.done() : Promise.rejected(ownerLeft());
        });
  }

  private BatonException ownerLeft() {
    return new BatonException(
        Code.OWNER_LOST,
        "The transaction was rolled back, as the owner of " + owner.topic().label() + " changed.");
  }
}
