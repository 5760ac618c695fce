package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection: it finds the owner, again after each failover, and says how things stand. */
public final class Client implements Connection {
  private static final double CHECK_EVERY = 1_000;

  private final Platform platform;
  private final ClientSetup setup;
  private final Protocol protocol;
  private final String id;
  private final Outbox outbox;
  private final Alarm check;
  private final Alarm patience;
  private final Hooks hooks = new Hooks();
  private final Standing standing;
  private final Promise<Void> gone = new Promise<>();
  private Subscription lifecycle = Subscription.NONE;

  private @Nullable Presence presence;
  private @Nullable ClientSession session;
  private @Nullable String epoch;
  private @Nullable BatonException obstacle;
  private int sessions;
  private int holds;
  private boolean leaving;
  private @Nullable Throwable leftBecause;

  public Client(Platform platform, ClientSetup setup, Protocol protocol) {
    this.platform = platform;
    this.setup = setup;
    this.protocol = protocol;
    id = platform.randomId();
    standing = new Standing(platform);
    outbox = new Outbox(platform.clock(), hooks);
    check = new Alarm(platform.clock(), this::checkOwner);
    patience = new Alarm(platform.clock(), () -> release(holds));
  }

  /** Separate from the constructor, so that the protocol can hold the client first. */
  public void start() {
    LockManager locks = platform.locks();
    if (locks == null || platform.files() == null) {
      fail(StorageErrors.unsupported(label()));
      return;
    }
    standing.beReadyWithin(setup.timeout(), () -> hooks.timedOut(setup.timeout()));
    lifecycle = platform.lifecycle().listen(event -> onLifecycle(event, locks));
    presence = new Presence(platform, locks, setup, this);
  }

  /** {@code request} must not change afterwards. */
  public Promise<Value> call(Value request, Wait wait, Delivery delivery) {
    Throwable refusal = standing.refusal();
    if (refusal != null && (!delivery.goesAhead() || leaving)) {
      return Promise.rejected(
          refusal instanceof BatonException ours ? ours.with(Applied.NO) : refusal);
    }
    scheduleCheck();
    return outbox.add(request, wait, delivery);
  }

  /** Tells the current owner's handler, if there is one. */
  public void tell(Value event) {
    if (session != null && session.isWelcomed()) {
      session.link.add(Wire.EVENT).add(event);
      outbox.scheduleFlush();
    }
  }

  /** Ends the connection at once. With the code {@code OUTDATED}, that is the status too. */
  public void fail(Throwable why) {
    standing.refuse(why);
    leave(why);
  }

  /** Ends the connection once the calls already made have their answers. */
  public void finish(Throwable why) {
    standing.refuse(why);
    limitHolds();
    hooks.drained();
  }

  private void limitHolds() {
    if (standing.refusal() != null && holds > 0 && !patience.isSet() && !leaving) {
      patience.ringBy(platform.clock().now() + setup.timeout());
    }
  }

  /**
   * Makes {@link #finish} wait, for one timeout at most, for work that has more calls to make, as a
   * transaction does between its statements.
   */
  public <T extends @Nullable Object> Promise<T> keepOpenFor(Supplier<Promise<T>> work) {
    holds++;
    limitHolds();
    return Promise.attempt(work).always(() -> release(1));
  }

  private void release(int count) {
    holds = Math.max(0, holds - count);
    hooks.drained();
  }

  @Override
  public Promise<Void> close() {
    finish(new BatonException(Code.CLOSED, "The connection to " + label() + " is closed."));
    return gone;
  }

  @Override
  public Status status() {
    return standing.status();
  }

  @Override
  public @Nullable Throwable error() {
    return status() == Status.CLOSED ? null : standing.refusal();
  }

  @Override
  public Promise<Void> ready() {
    return standing.ready;
  }

  @Override
  public Subscription subscribe(Runnable listener) {
    return standing.subscribe(listener);
  }

  @Nullable String epoch() {
    return epoch;
  }

  boolean hasOwner() {
    return session != null && session.isWelcomed();
  }

  /** Starts a new session. Only an owner that lives after this moment can answer it. */
  void greet() {
    disconnect(false);
    if (presence != null && session == null && !leaving) {
      session =
          new ClientSession(platform, id, ++sessions, protocol.greeting(), presence, outbox, hooks);
      scheduleCheck();
    }
  }

  /**
   * Word of {@code term}, which may be old news: it has taken over, or is held up by {@code
   * inTheWay}.
   */
  void ownerChanged(String term, @Nullable BatonException inTheWay) {
    if (session == null || !term.equals(session.link.term())) {
      if (inTheWay == null || hasOwner()) {
        greet();
      }
      obstacle = inTheWay;
    }
  }

  void ownerFailed(Throwable why, @Nullable String ofEpoch) {
    if (ofEpoch == null || ofEpoch.equals(epoch)) {
      fail(why);
    }
  }

  void workerCrashed(@Nullable String client, double sequence) {
    String message = "This call has brought down two workers of " + label() + ".";
    outbox.crashed(
        id.equals(client) ? sequence : 0, new BatonException(Code.WORKER_FAILED, message));
  }

  private void onLifecycle(Lifecycle.Event event, LockManager locks) {
    if (event == Lifecycle.Event.PAGE_HIDE || event == Lifecycle.Event.FREEZE) {
      Presence was = presence;
      presence = null;
      if (was != null) {
        was.end();
        disconnect(false);
      }
    } else if (event != Lifecycle.Event.VISIBILITY_CHANGE && presence == null && !leaving) {
      presence = new Presence(platform, locks, setup, this);
    }
  }

  private void disconnect(boolean orderly) {
    ClientSession was = session;
    session = null;
    if (was != null) {
      was.close();
      if (was.isWelcomed()) {
        BatonException why =
            leftBecause instanceof BatonException ours
                ? ours
                : new BatonException(
                    Code.OWNER_LOST,
                    "Lost touch with the owner of " + label() + ": it left, or this tab slept.");
        outbox.disconnect(protocol, why, orderly);
        protocol.disconnected(why);
        standing.disconnected();
      }
    }
  }

  private void scheduleCheck() {
    if (!check.isSet()) {
      check.ringBy(platform.clock().now() + CHECK_EVERY);
    }
  }

  private void checkOwner() {
    outbox.scheduleFlush(); // It confirms the last answers, so that the owner can forget them.
    if (!outbox.isEmpty() || !standing.ready.isSettled()) {
      if (session != null) {
        session.checkOwner();
      }
      scheduleCheck();
    }
  }

  private void leave(Throwable why) {
    if (leaving) {
      return;
    }
    leaving = true;
    leftBecause = why;
    check.cancel();
    patience.cancel();
    if (session != null && session.isWelcomed() && outbox.isEmpty()) {
      session.link.add(Wire.FAREWELL);
      session.link.flush();
    }
    Presence was = presence;
    (was == null ? Promise.done() : was.retire())
        .then(
            retired -> {
              lifecycle.cancel();
              disconnect(false);
              outbox.close(why);
              return was == null ? Promise.done() : was.end();
            })
        .forwardTo(gone);
  }

  private String label() {
    return setup.topic().label();
  }

  /** What the outbox and the session call, kept off the public face. */
  private final class Hooks implements Outbox.Host, ClientSession.Listener {
    @Override
    public void welcomed(String theirEpoch, Value information) {
      ClientSession current = session;
      if (current == null) {
        return;
      } else if (epoch != null && !epoch.equals(theirEpoch)) {
        fail(StorageErrors.cleared(label()));
        return;
      }
      epoch = theirEpoch;
      obstacle = null;
      outbox.connect(current.link);
      protocol
          .welcomed(information)
          .listen(
              done -> {
                if (session == current) {
                  outbox.flow();
                  standing.connected(presence != null && presence.owns(current.link.term()));
                }
              },
              error -> {
                if (session != current) {
                  return;
                }
                // An owner that leaves in good order says so only after it has refused our work.
                if (BatonException.is(error, Code.OWNER_LOST)) {
                  greet();
                } else {
                  fail(error);
                }
              });
    }

    @Override
    public void event(Value event) {
      protocol.event(event);
    }

    @Override
    public void vacated() {
      greet();
      if (presence != null) {
        presence.bid();
      }
    }

    @Override
    public void farewell() {
      disconnect(true);
      greet();
    }

    @Override
    public BatonException timedOut(double timeout) {
      String why =
          "Its owner is busy or was suspended. If a migration is running, it must use tx alone.";
      if (obstacle != null) {
        why = obstacle.getMessage();
      } else if (presence == null) {
        why = "This tab was frozen or cached.";
      } else if (!hasOwner()) {
        why = presence.whyVacant();
      }
      if (presence != null) {
        presence.bid();
      }
      return new BatonException(
          obstacle == null ? Code.TIMEOUT : obstacle.code(),
          "Timed out after " + (int) timeout + " ms waiting for " + label() + ". " + why);
    }

    @Override
    public void sending() {
      if (session != null) {
        session.used();
      }
    }

    @Override
    public void drained() {
      Throwable refusal = standing.refusal();
      if (refusal != null && holds == 0 && outbox.isEmpty()) {
        leave(refusal);
      }
    }
  }
}
