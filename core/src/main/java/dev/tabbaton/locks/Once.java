package dev.tabbaton.locks;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.util.Failures;
import dev.tabbaton.internal.util.Wipes;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work that is done once: a lock, and a record that is written only after the work succeeded. */
final class Once {
  private static final int FORMAT = 1;

  private final Platform platform;
  private final String key;
  private final String subject;

  private Once(Platform platform, String name) {
    this.platform = platform;
    key = "once:" + name;
    subject = "once \"" + name + "\"";
  }

  static Promise<Boolean> run(
      Locks locks, String name, Wait wait, Function<Lock, Promise<Void>> work) {
    Signal signal = wait.signal();
    Throwable aborted = signal == null ? null : signal.reason();
    if (aborted != null) {
      return Promise.rejected(aborted);
    }
    Once once = new Once(locks.platform(), name);
    // It is done on every start but the first, and then no tab need queue to learn that.
    return once.unlessDone(
        () ->
            locks.withLock(
                Locks.RESERVED + once.key,
                LockOptions.EXCLUSIVE.waiting(wait).labelled(name),
                lock -> once.unlessDone(() -> once.perform(lock, work))));
  }

  private Promise<Boolean> unlessDone(Supplier<Promise<Boolean>> next) {
    return Failures.ofStorage(subject, platform.records().get(key))
        .then(done -> done.isNull() ? next.get() : Promise.resolved(false));
  }

  private Promise<Boolean> perform(Lock lock, Function<Lock, Promise<Void>> work) {
    if (lock.signal().isAborted()) {
      return Promise.resolved(false);
    }
    // After a wipe, the mark would make the next user skip work that was done for the last.
    Signal wiped = new Signal();
    Subscription wipes = Wipes.listen(platform, subject, wiped::abort, why -> {});
    return Promise.attempt(() -> work.apply(lock))
        .always(wipes::cancel)
        .then(
            nothing ->
                wiped.isAborted()
                    ? Promise.resolved(true)
                    : Failures.ofStorage(subject, markDone(lock)));
  }

  private Promise<Boolean> markDone(Lock lock) {
    return lock.update(
        List.of(),
        transaction -> {
          Value done = platform.values().object().put("format", FORMAT);
          transaction.put(key, done);
          return true;
        });
  }
}
