package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Listeners;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Platform;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a connection shows of itself: its status, whether it is ready, and why it has ended. */
final class Standing {
  private final Platform platform;
  private final Listeners<Status> listeners = new Listeners<>();
  private Promise<Void> ready = new Promise<>();
  private Runnable startReadyTimer = () -> {};
  private Subscription readyTimer = Subscription.NONE;
  private Status status = Status.CONNECTING;
  private @Nullable Throwable refusal;
  private boolean untimed;
  private boolean late;

  Standing(Platform platform) {
    this.platform = platform;
  }

  Status status() {
    return status;
  }

  /** Set with a final status. Calls made before it may still be finishing. */
  @Nullable Throwable refusal() {
    return refusal;
  }

  Subscription subscribe(Runnable listener) {
    return listeners.add(changed -> listener.run());
  }

  void beReadyWithin(double timeout, Supplier<BatonException> otherwise) {
    Runnable giveUp =
        () -> {
          late = true;
          ready.reject(otherwise.get());
        };
    startReadyTimer = () -> readyTimer = platform.clock().after(timeout, giveUp);
    startReadyTimer.run();
  }

  /** One that has missed its deadline is replaced once the connection works after all. */
  Promise<Void> ready() {
    return ready;
  }

  /** Takes away the deadline of {@link #ready}, until this session ends. */
  void allowTime() {
    untimed = true;
    readyTimer.cancel();
  }

  void connected(boolean isOwner) {
    readyTimer.cancel();
    if (late && refusal == null) {
      late = false;
      ready = new Promise<>();
    }
    move(isOwner ? Status.OWNER : Status.FOLLOWER);
    ready.resolve(null);
  }

  void disconnected() {
    if (untimed && !ready.isSettled()) {
      startReadyTimer.run();
    }
    untimed = false;
    move(Status.CONNECTING);
  }

  /** Makes the status final. Only the first reason counts. */
  void refuse(Throwable why) {
    if (refusal == null) {
      status =
          BatonException.is(why, Code.CLOSED)
              ? Status.CLOSED
              : BatonException.is(why, Code.OUTDATED) ? Status.OUTDATED : Status.FAILED;
      refusal = why;
      readyTimer.cancel();
      ready.reject(why);
      listeners.emit(status, platform::report);
    }
  }

  private void move(Status next) {
    if (refusal == null && status != next) {
      status = next;
      listeners.emit(next, platform::report);
    }
  }
}
