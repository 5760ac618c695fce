package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import org.jspecify.annotations.Nullable;

/** Keeps a client in touch with the owner: it finds one, and again after each failover or sleep. */
final class Contact implements Outbox.Host, ClientSession.Listener {
  private static final double CHECK_EVERY = 1_000;

  final Outbox outbox;
  private final Platform platform;
  private final ClientSetup setup;
  private final Protocol protocol;
  private final Client client;
  private final Standing standing;
  private final String id;
  private final Alarm check;
  private Subscription lifecycle = Subscription.NONE;

  private @Nullable Presence presence;
  private @Nullable ClientSession session;
  private @Nullable String epoch;
  private @Nullable BatonException obstacle;
  private @Nullable Throwable leftBecause;
  private int sessions;

  Contact(
      Platform platform, ClientSetup setup, Protocol protocol, Client client, Standing standing) {
    this.platform = platform;
    this.setup = setup;
    this.protocol = protocol;
    this.client = client;
    this.standing = standing;
    id = platform.randomId();
    outbox = new Outbox(platform.clock(), this, protocol);
    check = new Alarm(platform.clock(), this::checkOwner);
  }

  void join(LockManager locks) {
    lifecycle = platform.lifecycle().listen(event -> onLifecycle(event, locks));
    presence = new Presence(platform, locks, setup, client, this);
  }

  /** Lets go of everything, for good. Unanswered calls reject with {@code why}. */
  Promise<Void> leave(Throwable why) {
    leftBecause = why;
    check.cancel();
    Presence was = presence;
    return (was == null ? Promise.done() : was.retire(outbox.hasLastingCalls() ? null : id))
        .then(
            retired -> {
              lifecycle.cancel();
              disconnect(false);
              outbox.close(why);
              return was == null ? Promise.done() : was.end();
            });
  }

  boolean hasLeft() {
    return leftBecause != null;
  }

  void tell(Value event) {
    if (session != null && session.isWelcomed()) {
      session.link.add(Wire.EVENT).add(event);
      outbox.scheduleFlush();
    }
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
    if (presence != null && session == null && !hasLeft()) {
      session =
          new ClientSession(platform, id, ++sessions, protocol.greeting(), presence, outbox, this);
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
      // A file's error explains more than what each new attempt to open it is waiting for.
      if (!BatonException.is(obstacle, Code.STORAGE_UNAVAILABLE)
          || BatonException.is(inTheWay, Code.STORAGE_UNAVAILABLE)) {
        obstacle = inTheWay;
      }
    }
  }

  void ownerFailed(Throwable why, @Nullable String ofEpoch) {
    if (ofEpoch == null || ofEpoch.equals(epoch)) {
      client.fail(why);
    }
  }

  void workerCrashed(@Nullable String suspect, double sequence, Value fileError) {
    String message = "This call has brought down two workers of " + setup.topic().label() + ".";
    outbox.crashed(
        id.equals(suspect) ? sequence : 0,
        fileError.isNull()
            ? new BatonException(Code.WORKER_FAILED, message)
            : (BatonException) Errors.decode(fileError));
  }

  private void onLifecycle(Lifecycle.Event event, LockManager locks) {
    if (event == Lifecycle.Event.PAGE_HIDE || event == Lifecycle.Event.FREEZE) {
      Presence was = presence;
      presence = null;
      if (was != null) {
        was.end();
        disconnect(false);
      }
    } else if (event != Lifecycle.Event.VISIBILITY_CHANGE && presence == null && !hasLeft()) {
      presence = new Presence(platform, locks, setup, client, this);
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
                    "Lost touch with the owner of "
                        + setup.topic().label()
                        + ": it left, or this tab slept.");
        outbox.disconnect(why, orderly);
        protocol.disconnected(why);
        standing.disconnected();
      }
    }
  }

  /** Looks into it if the owner stays silent while calls wait. */
  void scheduleCheck() {
    if (!check.isSet()) {
      check.ringBy(platform.clock().now() + CHECK_EVERY);
    }
  }

  private void checkOwner() {
    outbox.scheduleFlush(); // It confirms the last answers, so that the owner can forget them.
    if (!outbox.isEmpty() || !standing.ready().isSettled()) {
      if (session != null) {
        session.checkOwner();
      }
      scheduleCheck();
    }
  }

  @Override
  public void welcomed(String theirEpoch, Value information) {
    ClientSession current = session;
    if (current == null) {
      return;
    } else if (epoch != null && !epoch.equals(theirEpoch)) {
      client.fail(StorageErrors.cleared(setup.topic().label()));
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
                client.fail(error);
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
    String why = "Its owner is busy or was suspended. " + protocol.hintForTimeout();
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
        "Timed out after "
            + (int) timeout
            + " ms waiting for "
            + setup.topic().label()
            + ". "
            + why);
  }

  @Override
  public void sending() {
    if (session != null) {
      session.used();
    }
  }

  @Override
  public void drained() {
    client.leaveIfDone();
  }
}
