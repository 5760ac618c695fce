package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work that is done once: a lock, and a record that is written only after the work succeeded. */
final class Once {
  private static final int FORMAT = 1;

  private Once() {}

  static Promise<Boolean> run(
      Locks locks, String name, Wait wait, Function<Lock, Promise<Void>> work) {
    Signal signal = wait.signal();
    Throwable aborted = signal == null ? null : signal.reason();
    if (aborted != null) {
      return Promise.rejected(aborted);
    }
    Platform platform = locks.platform();
    String key = "once:" + name;
    // It is done on every start but the first, and then no tab need queue to learn that.
    return unlessDone(
        platform,
        key,
        () ->
            locks.withLock(
                Locks.RESERVED + key,
                LockOptions.EXCLUSIVE.waiting(wait).labelled(name),
                lock -> unlessDone(platform, key, () -> perform(platform, key, lock, work))));
  }

  private static Promise<Boolean> unlessDone(
      Platform platform, String key, Supplier<Promise<Boolean>> next) {
    return platform
        .records()
        .get(key)
        .then(done -> done.isNull() ? next.get() : Promise.resolved(false));
  }

  private static Promise<Boolean> perform(
      Platform platform, String key, Lock lock, Function<Lock, Promise<Void>> work) {
    if (lock.signal().isAborted()) {
      return Promise.resolved(false);
    }
    return work.apply(lock)
        .then(
            nothing ->
                lock.update(
                    List.of(),
                    transaction -> {
                      Value done = platform.values().object().put("format", FORMAT);
                      transaction.put(key, done);
                      return true;
                    }));
  }
}
