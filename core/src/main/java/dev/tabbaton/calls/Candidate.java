package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.election.Ownership;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values.ListValue;
import dev.tabbaton.platform.Worker;
import org.jspecify.annotations.Nullable;

/** One bid by a page for the baton, and its care of the worker that would hold it. */
final class Candidate {
  /** Hears how a bid ends, unless the page ends it. The worker and the locks are gone by then. */
  interface Listener {
    /** The epoch of this page's last session, which saves its worker from looking it up. */
    @Nullable String knownEpoch();

    void couldNotStart(BatonException why);

    /** The open failed, or the files of {@code epoch} went. */
    void stopped(Throwable why, @Nullable String epoch);

    /** A file failed before the worker of {@code term} had finished opening. */
    void heldUp(String term, Value error);

    /**
     * The worker died or hung, or stopped for a file's {@code error}. It was in the call of {@code
     * client}, if that is known.
     */
    void crashed(boolean hadOpened, @Nullable String client, double sequence, Value error);
  }

  /** Long enough to fetch the worker and its wasm over a poor network. */
  private static final double START_LIMIT = 60_000;

  /**
   * A tab becomes the standby as it opens, or as a failover begins. Unless the baton is free, its
   * worker waits this long, so as not to take the processor from either.
   */
  private static final double WARM_UP_AFTER = 150;

  private static final double HANG_LIMIT = 10_000;
  private static final double STOP_LIMIT = 1_000;

  final String term;
  private final Platform platform;
  private final LockManager locks;
  private final ClientSetup setup;
  private final Listener listener;
  private final Ownership ownership;
  private final Promise<Void> warm = new Promise<>();
  private final Promise<Void> ended = new Promise<>();
  private @Nullable Worker worker;
  private LockManager.@Nullable Request deathWatch;
  private Subscription timer = Subscription.NONE;
  private Stage stage = Stage.QUEUED;
  private double pingedAt = Double.POSITIVE_INFINITY;
  private @Nullable String suspect;
  private double suspectSequence;

  private enum Stage {
    QUEUED,
    STARTING,
    STANDBY,
    OPENING,
    SERVING,
    STOPPING,
    ENDED
  }

  Candidate(
      Platform platform,
      LockManager locks,
      ClientSetup setup,
      Worker.Factory workers,
      Listener listener) {
    this.platform = platform;
    this.locks = locks;
    this.setup = setup;
    this.listener = listener;
    term = platform.randomId();
    ownership = new Ownership(locks, setup.topic());
    ownership.lost().listen(lost -> crash(), platform::report);
    ownership.standby().listen(granted -> standBy(workers), this::cannotStart);
  }

  boolean isStarting() {
    return stage == Stage.STARTING;
  }

  /** Gives the worker its end of a session's direct port. */
  void handOver(String session, Port port) {
    if (worker == null) {
      port.close();
    } else {
      worker.port().post(control(Wire.PORT).add(session), port);
    }
  }

  /** Someone is waiting in vain. Their complaints are the clock, as ours may be throttled. */
  void probe() {
    if (stage != Stage.OPENING && stage != Stage.SERVING) {
      return;
    }
    double now = platform.clock().now();
    if (now - pingedAt > HANG_LIMIT) {
      crash();
    } else if (now < pingedAt) {
      pingedAt = now;
      post(control(Wire.PING));
    }
  }

  void unblock(String clientLock) {
    ownership.unblock(clientLock);
  }

  /** Ends the bid, after giving a worker that serves a moment to close in good order. */
  Promise<Void> retire(@Nullable String leaver) {
    if (stage == Stage.SERVING) {
      stage = Stage.STOPPING;
      post(control(Wire.STOP).add(leaver));
      timer = platform.clock().after(STOP_LIMIT, this::end);
    } else if (stage != Stage.STOPPING) {
      end();
    }
    return ended;
  }

  /** Ends the bid within this task. */
  void end() {
    if (stage == Stage.ENDED) {
      return;
    }
    stage = Stage.ENDED;
    timer.cancel();
    if (worker != null) {
      worker.terminate();
      worker = null;
    }
    if (deathWatch != null) {
      deathWatch.release();
    }
    ownership.leave().forwardTo(ended);
  }

  private void standBy(Worker.Factory workers) {
    Promise<Void> due = new Promise<>();
    timer = platform.clock().after(WARM_UP_AFTER, () -> due.resolve(null));
    due.map(now -> workers.start()).listen(this::adopt, this::cannotStart);
    ownership
        .claim()
        .then(
            won -> {
              due.resolve(null);
              return warm;
            })
        .listen(ready -> take(), this::cannotStart);
  }

  private void adopt(Worker started) {
    timer.cancel();
    worker = started;
    stage = Stage.STARTING;
    started.port().listen((message, none) -> hear(message));
    started.onError(
        text -> {
          if (stage == Stage.STARTING) {
            cannotStart(text);
          }
        });
    post(control(Wire.PREPARE).add(setup.configuration()));
    timer = platform.clock().after(START_LIMIT, () -> cannotStart("it was silent for 60 s"));
  }

  private void hear(Value message) {
    if (message.kind() != Value.Kind.LIST || message.at(0).kind() != Value.Kind.NUMBER) {
      return; // The app's own message, from a worker that it wrote.
    } else if (message.at(0).asInt() != Wire.VERSION) {
      cannotStart("it is from another release of Tab Baton than this page");
      return;
    }
    pingedAt = Double.POSITIVE_INFINITY;
    switch (message.at(1).asInt()) {
      case Wire.READY -> {
        timer.cancel();
        stage = Stage.STANDBY;
        warm.resolve(null);
      }
      case Wire.TICK -> ownership.renew();
      case Wire.HOLDING -> {
        deathWatch = locks.request(setup.topic().termLock(term), Mode.SHARED, Policy.WAIT);
        deathWatch.granted().listen(granted -> crash(), platform::report);
      }
      case Wire.OPENED -> stage = Stage.SERVING;
      case Wire.SUSPECT -> {
        suspect = message.at(2).asString();
        suspectSequence = message.at(3).asNumber();
        post(control(Wire.NOTED));
      }
      case Wire.STOPPED ->
          stopped(message.at(2), Errors.textOrNull(message.at(3)), message.at(4).asBoolean());
      default -> {}
    }
  }

  private void take() {
    stage = Stage.OPENING;
    post(
        control(Wire.TAKE)
            .add(setup.topic().name())
            .add(term)
            .add(setup.version())
            .add(listener.knownEpoch()));
  }

  private void stopped(Value error, @Nullable String epoch, boolean fileFailed) {
    if (fileFailed && stage == Stage.OPENING) {
      end();
      listener.heldUp(term, error);
    } else if (fileFailed || stage == Stage.STOPPING || error.isNull()) {
      crash(error);
    } else if (stage == Stage.STARTING) {
      cannotStart(Errors.decode(error));
    } else {
      end();
      listener.stopped(Errors.decode(error), epoch);
    }
  }

  private void crash() {
    crash(platform.values().nothing());
  }

  private void crash(Value error) {
    Stage was = stage;
    end();
    if (was != Stage.STOPPING) {
      listener.crashed(was == Stage.SERVING, suspect, suspectSequence, error);
    }
  }

  private void cannotStart(Throwable error) {
    cannotStart(PlatformException.describe(error));
  }

  private void cannotStart(String cause) {
    end();
    String message = "The worker for " + setup.topic().label() + " did not start: " + cause;
    listener.couldNotStart(new BatonException(Code.WORKER_FAILED, message));
  }

  private ListValue control(int type) {
    return Wire.control(platform.values(), type);
  }

  private void post(Value message) {
    if (worker != null) {
      worker.port().post(message);
    }
  }
}
