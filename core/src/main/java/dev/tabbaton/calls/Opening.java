package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.Epoch;
import dev.tabbaton.files.FileSet;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new owner's way to its files. While it is held up, it tells the waiting tabs by what. */
final class Opening {
  /** A shorter wait needs no explaining. */
  private static final double SLOW = 100;

  /**
   * Open files, and an epoch from before they opened. They are its files only if it still holds.
   */
  record Taken(FileSet files, Epoch epoch) {}

  private final Platform platform;
  private final Topic topic;
  private final String term;
  private final Lobby lobby;
  private final Alarm slow;
  private @Nullable BatonException obstacle;

  Opening(Platform platform, Topic topic, String term, Lobby lobby) {
    this.platform = platform;
    this.topic = topic;
    this.term = term;
    this.lobby = lobby;
    slow = new Alarm(platform.clock(), this::explain);
  }

  Promise<Taken> take(LockManager locks, List<String> names, @Nullable String knownEpoch) {
    FileSystem system = platform.files();
    if (system == null) {
      return Promise.rejected(StorageErrors.unsupported(topic.label()));
    }
    heldUpBy(
        Code.FILE_BUSY,
        "The last owner's worker still has its files. Its tab was probably suspended before it"
            + " could let go; showing or closing that tab frees them.");
    // Both locks go with the worker, which its page terminates.
    LockManager.Request life = locks.request(topic.termLock(term), Mode.EXCLUSIVE, Policy.WAIT);
    return locks
        .request(topic.filesLock(), Mode.EXCLUSIVE, Policy.WAIT)
        .granted()
        .then(granted -> life.granted())
        .then(
            granted -> {
              platform.parent().post(Wire.control(platform.values(), Wire.HOLDING));
              heldUpBy(
                  Code.FILE_BUSY,
                  "Another worker, perhaps of a suspended tab, has its files open.");
              // Tabs can say hello while the files open.
              lobby.post(lobby.start(Wire.ANNOUNCE).add(term));
              return openFiles(system, names, knownEpoch);
            });
  }

  /** Someone is waiting, and will hear what for unless the opening ends first. */
  void explainSoon() {
    slow.ringBy(platform.clock().now() + SLOW);
  }

  void end() {
    slow.cancel();
  }

  private Promise<Taken> openFiles(FileSystem system, List<String> names, @Nullable String known) {
    Promise<Epoch> before =
        known == null
            ? Epoch.of(system, topic.folder(), term)
            : Promise.resolved(Epoch.known(system, topic.folder(), known));
    return before.then(
        epoch ->
            FileSet.open(system, platform.clock(), topic.folder(), names)
                .map(
                    files -> {
                      heldUpBy(Code.TIMEOUT, "Its new owner has not finished opening it.");
                      return new Taken(files, epoch);
                    }));
  }

  private void heldUpBy(Code code, String what) {
    obstacle = new BatonException(code, what);
    explainSoon();
  }

  private void explain() {
    if (obstacle != null) {
      lobby.post(
          lobby.start(Wire.OBSTACLE).add(term).add(Errors.encode(platform.values(), obstacle)));
    }
  }
}
