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
  final Promise<Void> ready = new Promise<>();
  private final Platform platform;
  private final Listeners<Status> listeners = new Listeners<>();
  private Subscription readyTimer = Subscription.NONE;
  private Status status = Status.CONNECTING;
  private @Nullable Throwable refusal;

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
    readyTimer = platform.clock().after(timeout, () -> ready.reject(otherwise.get()));
  }

  void connected(boolean isOwner) {
    readyTimer.cancel();
    move(isOwner ? Status.OWNER : Status.FOLLOWER);
    ready.resolve(null);
  }

  void disconnected() {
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
