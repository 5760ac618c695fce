package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The main loop of a worker: it warms up, stands by, and holds one {@link Tenure} at most. */
public final class OwnerWorker {
  private static final double RENEW_EVERY = 10_000;

  /** A worker that has not taken over by now is the standby. */
  private static final double REHEARSE_AFTER = 100;

  private final Platform platform;
  private final Function<Value, Promise<Resource>> warmUp;
  private Subscription ticker = Subscription.NONE;
  private @Nullable Resource resource;
  private @Nullable Tenure tenure;

  private OwnerWorker(Platform platform, Function<Value, Promise<Resource>> warmUp) {
    this.platform = platform;
    this.warmUp = warmUp;
  }

  /**
   * Call it as the worker starts. {@code warmUp} gets the page's {@link ClientSetup#configuration},
   * and the page can become the owner once it resolves.
   */
  public static void run(Platform platform, Function<Value, Promise<Resource>> warmUp) {
    platform.parent().listen(new OwnerWorker(platform, warmUp)::hear);
  }

  private void prepare(Value configuration) {
    Values values = platform.values();
    Promise.attempt(() -> warmUp.apply(configuration))
        .listen(
            warm -> {
              resource = warm;
              post(Wire.READY);
              ticker = platform.clock().after(REHEARSE_AFTER, () -> rehearse(warm));
            },
            error -> {
              Throwable why =
                  new BatonException(Code.WORKER_FAILED, PlatformException.describe(error));
              platform
                  .parent()
                  .post(
                      Wire.control(values, Wire.STOPPED)
                          .add(Errors.encode(values, why))
                          .add(values.nothing())
                          .add(values.bool(false)));
            });
  }

  private void rehearse(Resource warm) {
    warm.rehearse();
    FileSystem files = platform.files();
    LockManager locks = platform.locks();
    if (files != null && locks != null) {
      // A worker's first use of each is slow. The answers do not matter.
      files.list("");
      locks.query();
    }
    tickLater();
  }

  private void tickLater() {
    ticker =
        platform
            .clock()
            .after(
                RENEW_EVERY,
                () -> {
                  post(Wire.TICK);
                  tickLater();
                });
  }

  private void hear(Value message, @Nullable Port port) {
    if (message.kind() != Value.Kind.LIST || message.at(0).kind() != Value.Kind.NUMBER) {
      return; // The app's own message.
    }
    int type = message.at(1).asInt();
    if (message.at(0).asInt() != Wire.VERSION) {
      post(Wire.READY); // The page will see from it that we are of different releases.
    } else if (type == Wire.PREPARE) {
      prepare(message.at(2));
    } else if (type == Wire.TAKE && resource != null) {
      ticker.cancel();
      tenure =
          new Tenure(
              platform,
              resource.topic(message.at(2).asString()),
              message.at(3).asString(),
              message.at(4).asInt());
      tenure.open(resource, Errors.textOrNull(message.at(5)));
    } else if (tenure == null) {
      return;
    } else if (type == Wire.PING) {
      tenure.showLife();
    } else if (type == Wire.NOTED) {
      tenure.noted();
    } else if (type == Wire.STOP) {
      tenure.stop(Errors.textOrNull(message.at(2)));
    } else if (port != null) {
      tenure.attach(message.at(2).asString(), port);
    }
  }

  private void post(int type) {
    platform.parent().post(Wire.control(platform.values(), type));
  }
}
