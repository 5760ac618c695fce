package dev.tabbaton.internal.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.util.ProbeLocks;
import dev.tabbaton.internal.wire.WorkerMessage;
import dev.tabbaton.internal.wire.WorkerMessage.Ending;
import dev.tabbaton.internal.wire.WorkerMessage.OtherRelease;
import dev.tabbaton.internal.wire.WorkerMessage.Prepare;
import dev.tabbaton.internal.wire.WorkerMessage.Ready;
import dev.tabbaton.internal.wire.WorkerMessage.Stopped;
import dev.tabbaton.internal.wire.WorkerMessage.Take;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The main loop of a worker: it warms up, and then has one {@link Owner} for each of its terms. */
public final class OwnerWorker {
  /** A worker that has not taken over by now is the standby's. */
  private static final double REHEARSE_AFTER = 100;

  private final Platform platform;
  private final Function<Value, Promise<Resource>> warmUp;
  private Subscription rehearsal = Subscription.NONE;
  private @Nullable Resource resource;
  private @Nullable Owner owner;

  private OwnerWorker(Platform platform, Function<Value, Promise<Resource>> warmUp) {
    this.platform = platform;
    this.warmUp = warmUp;
  }

  /**
   * Call it as the worker starts. {@code warmUp} gets the configuration that the page sends, and
   * the page can become the owner once it resolves.
   */
  public static void run(Platform platform, Function<Value, Promise<Resource>> warmUp) {
    platform.parent().listen(new OwnerWorker(platform, warmUp)::hear);
  }

  private void hear(Value encoded, @Nullable Port port) {
    WorkerMessage message = WorkerMessage.read(encoded);
    if (message instanceof OtherRelease) {
      post(message);
    } else if (message instanceof Prepare prepare) {
      prepare(prepare.configuration());
    } else if (message instanceof Take take && resource != null) {
      rehearsal.cancel();
      owner = new Owner(platform, resource, take);
      owner.start();
    } else if (message != null && owner != null) {
      owner.hear(message, port);
    }
  }

  private void prepare(Value configuration) {
    Promise.attempt(() -> warmUp.apply(configuration))
        .listen(
            warm -> {
              resource = warm;
              post(new Ready());
              rehearsal = platform.clock().after(REHEARSE_AFTER, () -> rehearse(warm));
            },
            error ->
                post(
                    new Stopped(
                        Ending.BROKEN,
                        new BatonException(Code.WORKER_FAILED, PlatformException.describe(error)),
                        null)));
  }

  private void rehearse(Resource warm) {
    warm.rehearse();
    FileSystem files = platform.files();
    LockManager locks = platform.locks();
    if (files != null && locks != null) {
      // A worker's first use of each is slow. The answers do not matter.
      files.list("");
      // A query would make Chromium discard a page that is on its way into the cache.
      String name = ProbeLocks.newName(platform);
      locks.request(name, LockManager.Mode.SHARED, LockManager.Policy.IF_AVAILABLE).release();
    }
  }

  private void post(WorkerMessage message) {
    platform.parent().post(message.encode(platform.values()));
  }
}
