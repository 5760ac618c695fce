package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.async.Wait;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.Epoch;
import dev.tabbaton.files.Ghosts;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;

/** Deletes a resource's folder, once every connection has finished its calls and left. */
public final class Removal {
  private final LockManager locks;
  private final FileSystem files;
  private final Clock clock;
  private final Topic topic;
  private final Signal stop = new Signal();
  private final List<LockManager.Request> held = new ArrayList<>();
  private final Lobby lobby;
  private boolean alone;
  private boolean removing;

  private Removal(Platform platform, LockManager locks, FileSystem files, Topic topic) {
    this.locks = locks;
    this.files = files;
    this.clock = platform.clock();
    this.topic = topic;
    lobby = new Lobby(platform, topic, Lobby.ANY_VERSION, false, this::hear);
  }

  /**
   * Removes the file {@code first} and then the rest. The rest must mean nothing without it, so
   * that a tab which dies halfway has deleted all or nothing.
   */
  public static Promise<Void> run(Platform platform, Topic topic, String first, Wait wait) {
    LockManager locks = platform.locks();
    FileSystem files = platform.files();
    if (locks == null || files == null) {
      return Promise.rejected(StorageErrors.unsupported(topic.label()));
    }
    return new Removal(platform, locks, files, topic).run(platform.lifecycle(), first, wait);
  }

  private Promise<Void> run(Lifecycle lifecycle, String first, Wait wait) {
    Promise<Void> result = new Promise<>();
    stop.onAbort(result::reject);
    Signal signal = wait.signal();
    String late = "Timed out after " + (int) wait.timeout() + " ms waiting to delete ";
    List<Subscription> limits =
        List.of(
            signal == null ? Subscription.NONE : signal.onAbort(stop::abort),
            clock.after(
                wait.timeout(),
                () -> giveUp(Code.TIMEOUT, late + topic.label() + ": another tab still uses it.")),
            lifecycle.listen(
                event -> {
                  if (event == Lifecycle.Event.PAGE_HIDE || event == Lifecycle.Event.FREEZE) {
                    giveUp(Code.LOCK_LOST, "This tab slept while deleting " + topic.label() + ".");
                  }
                }));
    if (!stop.isAborted()) {
      lobby.post(lobby.start(Wire.DELETE));
      // A client lock of its own shows that it is at work, and not frozen with the owner lock.
      take(topic.clientLock("removal"), Mode.SHARED)
          .then(present -> locks.query())
          .then(this::outlastClients)
          .then(gone -> take(topic.ownerLock(), Mode.EXCLUSIVE))
          .then(owner -> takeFiles())
          .then(all -> Epoch.markers(files, topic.folder()))
          .then(this::endEpoch)
          .then(ended -> remove(topic.folder() + "/" + first))
          .then(removed -> remove(topic.folder()))
          .forwardTo(result);
    }
    return result.always(
        () -> {
          limits.forEach(Subscription::cancel);
          lobby.close();
          held.forEach(LockManager.Request::release);
        });
  }

  /**
   * A tab that joins before we have the baton would keep it from us. One after gets a new start.
   */
  private void hear(int type, Value message) {
    if (type == Wire.HELLO && !alone) {
      lobby.post(lobby.start(Wire.DELETE));
    }
  }

  /** A closing client may still need an owner for its last calls, so it goes first. */
  private Promise<Void> outlastClients(List<LockManager.Claim> claims) {
    Promise<Void> gone = Promise.done();
    for (LockManager.Claim claim : claims) {
      if (claim.held() && topic.isClientLock(claim.name())) {
        gone = gone.then(previous -> take(claim.name(), Mode.SHARED));
      }
    }
    return gone;
  }

  private Promise<Void> takeFiles() {
    alone = true;
    return take(topic.filesLock(), Mode.EXCLUSIVE);
  }

  private Promise<Void> take(String name, Mode mode) {
    Throwable reason = stop.reason();
    if (reason != null) {
      return Promise.rejected(reason);
    }
    LockManager.Request request = locks.request(name, mode, Policy.WAIT);
    held.add(request);
    return request.granted().toVoid();
  }

  /** First of all, so that what is left of a half-deleted folder never passes for the old one. */
  private Promise<Void> endEpoch(List<String> markers) {
    return markers.isEmpty() ? Promise.done() : remove(topic.folder() + "/" + markers.get(0));
  }

  private Promise<Void> remove(String path) {
    removing = true;
    return Ghosts.outwait(clock, stop, () -> files.remove(path))
        .recover(error -> Promise.rejected(StorageErrors.of(error, "remove", path)));
  }

  private void giveUp(Code code, String message) {
    stop.abort(new BatonException(code, message, removing ? Applied.UNKNOWN : Applied.NO, null));
  }
}
