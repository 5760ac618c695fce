package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection as its user sees it: it takes calls, says how things stand, and ends. */
public final class Client implements Connection {
  private final Platform platform;
  private final ClientSetup setup;
  private final Standing standing;
  private final Contact contact;
  private final Alarm patience;
  private final Promise<Void> gone = new Promise<>();
  private int holds;

  public Client(Platform platform, ClientSetup setup, Protocol protocol) {
    this.platform = platform;
    this.setup = setup;
    standing = new Standing(platform);
    contact = new Contact(platform, setup, protocol, this, standing);
    patience = new Alarm(platform.clock(), () -> release(holds));
  }

  /** Separate from the constructor, so that the protocol can hold the client first. */
  public void start() {
    LockManager locks = platform.locks();
    if (locks == null || platform.files() == null) {
      fail(StorageErrors.unsupported(label()));
      return;
    } else if (contact.hasLeft()) {
      return;
    }
    standing.beReadyWithin(setup.timeout(), () -> contact.timedOut(setup.timeout()));
    contact.join(locks);
  }

  /** {@code request} must not change afterwards. */
  public Promise<Value> call(Value request, Wait wait, Delivery delivery) {
    Throwable refusal = standing.refusal();
    if (refusal != null && (!delivery.goesAhead() || contact.hasLeft())) {
      return Promise.rejected(
          refusal instanceof BatonException ours ? ours.with(Applied.NO) : refusal);
    }
    contact.scheduleCheck();
    return contact.outbox.add(request, wait, delivery);
  }

  /** The session's start has work to do that no deadline may end, {@link #ready}'s included. */
  public void allowTime() {
    standing.allowTime();
  }

  /** Why it takes no more calls, if it does not. */
  public @Nullable Throwable refusal() {
    return standing.refusal();
  }

  /** Tells the current owner's handler, if there is one. */
  public void tell(Value event) {
    contact.tell(event);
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
    leaveIfDone();
  }

  private void limitHolds() {
    if (standing.refusal() != null && holds > 0 && !patience.isSet() && !contact.hasLeft()) {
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
    leaveIfDone();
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
    return standing.ready();
  }

  @Override
  public Subscription subscribe(Runnable listener) {
    return standing.subscribe(listener);
  }

  /**
   * Leaves if it refuses new calls, and the last of its work is over. A migration that no call is
   * waiting for is given up.
   */
  void leaveIfDone() {
    Throwable refusal = standing.refusal();
    if (refusal != null && holds == 0 && !contact.outbox.hasLastingCalls()) {
      leave(refusal);
    }
  }

  private void leave(Throwable why) {
    if (!contact.hasLeft()) {
      patience.cancel();
      contact.leave(why).forwardTo(gone);
    }
  }

  private String label() {
    return setup.topic().label();
  }
}
