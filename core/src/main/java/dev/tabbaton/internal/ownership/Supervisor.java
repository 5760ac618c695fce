package dev.tabbaton.internal.ownership;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.wire.WorkerMessage;
import dev.tabbaton.internal.wire.WorkerMessage.Ping;
import dev.tabbaton.internal.wire.WorkerMessage.Prepare;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import org.jspecify.annotations.Nullable;

/** A page's one worker, and how long to wait before the next when workers keep failing. */
final class Supervisor {
  /** Hears the worker, until it is ended. */
  interface Listener {
    void hear(WorkerMessage message);

    /** The script did not load, or threw, before it was warm. */
    void couldNotStart(String cause);
  }

  /** Long enough to fetch the worker and its wasm over a poor network. */
  private static final double START_LIMIT = 60_000;

  private static final double HANG_LIMIT = 10_000;

  /** This many failures in a row are tried again at once. */
  private static final int BUDGET = 2;

  private static final double FIRST_PAUSE = 100;
  private static final double LONGEST_PAUSE = 8_000;

  /** A failure this long after the last one starts a new count. */
  private static final double FORGIVEN_AFTER = 30_000;

  private final Platform platform;
  private @Nullable Worker worker;
  private Subscription startLimit = Subscription.NONE;
  private boolean warm;
  private double pingedAt = Double.POSITIVE_INFINITY;
  private int failures;
  private double failedAt = Double.NEGATIVE_INFINITY;

  Supervisor(Platform platform) {
    this.platform = platform;
  }

  boolean hasWorker() {
    return worker != null;
  }

  boolean isWarm() {
    return warm;
  }

  /** Throws what the factory throws. */
  void start(Worker.Factory factory, Value configuration, Listener listener) {
    Worker started = factory.start();
    worker = started;
    started
        .port()
        .listen(
            (encoded, none) -> {
              WorkerMessage message = WorkerMessage.read(encoded);
              if (message instanceof WorkerMessage.Ready) {
                warm = true;
                startLimit.cancel();
              }
              if (message != null) {
                pingedAt = Double.POSITIVE_INFINITY;
                listener.hear(message);
              }
            });
    started.onError(
        text -> {
          if (!warm) {
            listener.couldNotStart(text);
          }
        });
    startLimit =
        platform.clock().after(START_LIMIT, () -> listener.couldNotStart("it was silent for 60 s"));
    post(new Prepare(configuration));
  }

  void post(WorkerMessage message) {
    if (worker != null) {
      worker.port().post(message.encode(platform.values()));
    }
  }

  void post(WorkerMessage message, Port port) {
    if (worker == null) {
      port.close();
    } else {
      worker.port().post(message.encode(platform.values()), port);
    }
  }

  /** Pings the worker, and gives whether it has left an earlier ping unanswered for too long. */
  boolean hasHung() {
    double now = platform.clock().now();
    if (now < pingedAt) {
      pingedAt = now;
      post(new Ping());
    }
    return now - pingedAt > HANG_LIMIT;
  }

  void terminate() {
    if (worker != null) {
      worker.terminate();
    }
    worker = null;
    warm = false;
    pingedAt = Double.POSITIVE_INFINITY;
    startLimit.cancel();
  }

  /** Ends the worker, and counts that against the next. */
  void failed() {
    terminate();
    double now = platform.clock().now();
    failures = now - failedAt > FORGIVEN_AFTER ? 1 : failures + 1;
    failedAt = now;
  }

  /** An owner has answered a call, so whatever was wrong has passed. */
  void forgive() {
    failures = 0;
  }

  /** When another worker may be tried, on {@code Clock.now}. */
  double nextTry() {
    return failures <= BUDGET
        ? Double.NEGATIVE_INFINITY
        : failedAt
            + Math.min(LONGEST_PAUSE, FIRST_PAUSE * (1 << Math.min(failures - BUDGET - 1, 10)));
  }
}
