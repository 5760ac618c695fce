package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.client.Client;
import dev.tabbaton.internal.client.Delivery;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.ArrayDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The client's side of transactions: each has the owner's one connection to itself. */
final class Transactions {
  private final Values values;
  private final Clock clock;
  private final Client client;
  private final String database;
  private @Nullable Transaction current;
  private int lastId;

  Transactions(Platform platform, Client client, String database) {
    this.database = database;
    this.values = platform.values();
    this.clock = platform.clock();
    this.client = client;
  }

  <T extends @Nullable Object> Promise<T> run(
      Function<Queries, Promise<T>> work, Wait wait, double idleLimit, boolean rebuild) {
    Transaction transaction = new Transaction(wait);
    return transaction
        .begin(idleLimit, rebuild ? Op.REBUILD : Op.NONE, Delivery.IN_ORDER)
        .then(began -> client.keepOpenFor(() -> transaction.complete(work, Delivery.AHEAD)));
  }

  /** Runs the migration unless the database is already past {@code index}. */
  Promise<Void> migrate(int index, Migration migration, double idleLimit) {
    // A deadline here would lock a user with much data, or a slow device, out for good.
    Transaction transaction = new Transaction(Wait.FOREVER);
    return transaction
        .begin(idleLimit, index, Delivery.THIS_SESSION)
        .then(
            began ->
                began.asBoolean()
                    ? transaction.complete(
                        queries -> migration.apply(queries).toVoid(), Delivery.THIS_SESSION)
                    : Promise.done());
  }

  /** The owner rolled back this transaction. */
  void rolledBack(int id, Throwable why) {
    if (current != null && current.id == id) {
      // If this connection's own end took its owner away, that is the cause.
      boolean lost = BatonException.is(why, Code.OWNER_LOST);
      current.end(
          lost && client.refusal() instanceof BatonException ours ? ours.with(Applied.NO) : why);
    }
  }

  void disconnected(BatonException why) {
    if (current != null) {
      current.end(why.with(Applied.NO));
    }
  }

  private final class Transaction implements Queries {
    private final int id = ++lastId;
    private final Wait wait;
    private final Promise<Void> interrupted = new Promise<>();
    private final Promise<Void> answered = new Promise<>();

    /** The errors that its statements gave while the work ran, less some that it caught. */
    private final ArrayDeque<BatonException> failures = new ArrayDeque<>();

    private int unanswered;

    /** Why it takes no more statements. */
    private @Nullable Throwable over;

    Transaction(Wait wait) {
      this.wait = wait;
    }

    Promise<Value> begin(double idleLimit, int migration, Delivery delivery) {
      return client.call(request(Op.BEGIN).add(idleLimit).add(migration), wait, delivery);
    }

    <T extends @Nullable Object> Promise<T> complete(
        Function<Queries, Promise<T>> work, Delivery commitDelivery) {
      current = this;
      Promise<T> body = new Promise<>();
      interrupted.listen(never -> {}, body::reject);
      Promise.attempt(() -> work.apply(this)).forwardTo(body);
      return body.then(
              result -> stragglers().then(done -> commit(commitDelivery)).map(done -> result))
          .recover(
              error -> {
                // Harmless if the owner has ended it, and needed if the commit was never sent.
                end(error);
                client.tell(values.list().add(Op.ROLLBACK).add(id));
                return Promise.rejected(error);
              });
    }

    /**
     * Awaits statements that the work did not. It cannot have handled a failure of theirs, so one
     * is fatal, as is an earlier failure that nothing caught.
     */
    private Promise<Void> stragglers() {
      close(finished());
      for (BatonException failure : failures) {
        if (!failure.wasCaught()) {
          return Promise.rejected(failure.with(Applied.NO));
        }
      }
      return unanswered == 0 ? Promise.done() : answered;
    }

    /** From here on the commit's own answer decides, whatever happens to the owner. */
    private Promise<Value> commit(Delivery delivery) {
      return client.call(request(Op.COMMIT), wait, delivery);
    }

    void end(Throwable why) {
      close(why instanceof BatonException ? why : finished());
      interrupted.reject(why);
    }

    private void close(Throwable why) {
      if (over == null) {
        over = why;
      }
      if (current == this) {
        current = null;
      }
    }

    @Override
    public Promise<Value> send(int operation, Value first, Value second, Wait limit) {
      if (over != null) {
        answered.reject(
            over); // Work that was not awaited had more to do, so a commit would be of a part.
        return Promise.rejected(over);
      }
      unanswered++;
      Promise<Value> result = new Promise<>();
      client
          .call(request(operation).add(first).add(second), limit, Delivery.THIS_SESSION)
          .listen(
              value -> {
                settled(null);
                result.resolve(value);
              },
              error -> {
                settled(error);
                result.reject(note(error));
              });
      return result;
    }

    /** Gives a copy that nothing has caught yet. A signal's reason stays as it is. */
    private Throwable note(Throwable error) {
      while (!failures.isEmpty() && failures.getFirst().wasCaught()) {
        failures.removeFirst();
      }
      if (error instanceof BatonException ours && ours.applied() != null) {
        BatonException copy = ours.with(ours.applied());
        failures.add(copy);
        return copy;
      }
      return error;
    }

    private void settled(@Nullable Throwable error) {
      unanswered--;
      if (over != null && error != null) {
        answered.reject(error instanceof BatonException ours ? ours.with(Applied.NO) : error);
      } else if (over != null && unanswered == 0) {
        // A task later, so that whatever follows on from the last statement shows itself.
        clock.nextTask(() -> answered.resolve(null));
      }
    }

    @Override
    public String name() {
      return database;
    }

    @Override
    public Values values() {
      return values;
    }

    @Override
    public Wait usualWait() {
      return wait;
    }

    private ListValue request(int operation) {
      return values.list().add(operation).add(id);
    }
  }

  private static BatonException finished() {
    return new BatonException(
        Code.MISUSE,
        "This transaction has ended. Await its statements before its function returns.",
        Applied.NO,
        null);
  }
}
