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
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A worker's term from start to end: the files lock, the files, the handler, and letting go. */
final class Tenure implements Term, Lobby.Listener {
  /** An open that takes longer than this tells the waiting tabs what is in the way. */
  private static final double SLOW = 100;

  private static final double BEAT_EVERY = 1_000;

  private final Platform platform;
  private final Topic topic;
  private final String term;
  private final int version;
  private final LockManager locks;
  private final Lobby lobby;
  private final Owner owner;
  private final Alarm slow;
  private @Nullable BatonException obstacle;
  private @Nullable FileSet files;
  private @Nullable Open open;
  private @Nullable Departure departure;

  private double beatAt;
  private double openedAt;
  private boolean over;

  private record Open(Handler handler, String epoch, ClearingGuard guard) {}

  Tenure(Platform platform, Topic topic, String term, int version) {
    this.platform = platform;
    this.topic = topic;
    this.term = term;
    this.version = version;
    locks = Objects.requireNonNull(platform.locks());
    lobby = new Lobby(platform, topic, version, true, this);
    owner = new Owner(platform, locks, term, topic, this);
    slow = new Alarm(platform.clock(), this::explain);
  }

  void open(Resource resource) {
    FileSystem system = platform.files();
    if (system == null) {
      end(StorageErrors.unsupported(topic.label()), null);
      return;
    }
    heldUpBy(
        Code.FILE_BUSY,
        "The last owner's worker still has its files. Its tab was probably suspended before it"
            + " could let go; showing or closing that tab frees them.");
    // Both locks go with the worker, which its page terminates.
    LockManager.Request life = locks.request(topic.termLock(term), Mode.EXCLUSIVE, Policy.WAIT);
    locks
        .request(topic.filesLock(), Mode.EXCLUSIVE, Policy.WAIT)
        .granted()
        .then(granted -> life.granted())
        .then(granted -> openFiles(system, resource))
        .listen(this::serve, error -> end(error, null));
  }

  private Promise<Open> openFiles(FileSystem system, Resource resource) {
    post(Wire.control(platform.values(), Wire.HOLDING));
    heldUpBy(Code.FILE_BUSY, "Another worker, perhaps of a suspended tab, has its files open.");
    return takeFiles(system, resource)
        .then(
            epoch -> {
              heldUpBy(Code.TIMEOUT, "Its new owner has not finished opening it.");
              ClearingGuard guard =
                  new ClearingGuard(platform.clock(), epoch, owner::flush, this::cleared);
              return resource.open(this).map(handler -> new Open(handler, epoch.id(), guard));
            });
  }

  /**
   * Starts again if site data is cleared meanwhile, or new files would pass for the old epoch's.
   */
  private Promise<Epoch> takeFiles(FileSystem system, Resource resource) {
    return Epoch.of(system, topic.folder(), term)
        .then(
            epoch ->
                FileSet.open(system, platform.clock(), topic.folder(), resource.files())
                    .then(set -> epoch.isCurrent().map(current -> keepIf(current, set)))
                    .then(kept -> kept ? Promise.resolved(epoch) : takeFiles(system, resource)));
  }

  private boolean keepIf(boolean current, FileSet set) {
    if (current) {
      files = set;
    } else {
      set.close();
    }
    return current;
  }

  private void serve(Open opened) {
    open = opened;
    openedAt = platform.clock().now();
    slow.cancel();
    post(Wire.control(platform.values(), Wire.OPENED));
    lobby.post(lobby.start(Wire.ANNOUNCE).add(term));
  }

  private void heldUpBy(Code code, String what) {
    obstacle = new BatonException(code, what);
    slow.ringBy(platform.clock().now() + SLOW);
  }

  private void explain() {
    if (obstacle != null) {
      lobby.post(
          lobby.start(Wire.OBSTACLE).add(term).add(Errors.encode(platform.values(), obstacle)));
    }
  }

  @Override
  public void hear(int type, Value message) {
    if (type != Wire.HELLO) {
      return;
    } else if (departure != null) {
      departure.hear(message);
    } else if (open == null) {
      slow.ringBy(platform.clock().now() + SLOW);
    } else if (owner.admit(message, open.epoch, open.handler)) {
      // A tab opened just after site data was cleared must not join the deleted files.
      if (platform.clock().now() - openedAt > SLOW) {
        open.guard.releaseAfterCheck();
      }
      flush();
    }
  }

  void attach(String session, Port port) {
    owner.attach(session, port);
  }

  void showLife() {
    beatAt = platform.clock().now();
    post(Wire.control(platform.values(), Wire.ALIVE));
  }

  void noted() {
    if (open != null) {
      owner.noted(open.handler);
    }
  }

  /** Hands over in good order. */
  void stop() {
    if (open != null) {
      Departure leaving = new Departure(owner.sessions);
      departure = leaving;
      Promise.attempt(open.handler::close)
          .then(closed -> dismissAll())
          .then(dismissed -> leaving.await(platform.clock()))
          .listen(heard -> end(null, null), this::abort);
    }
  }

  private void cleared() {
    end(StorageErrors.cleared(topic.label()), open == null ? null : open.epoch);
  }

  private void end(@Nullable Throwable why, @Nullable String epoch) {
    if (over) {
      return;
    }
    over = true;
    // In Chromium, closing a handle whose file was cleared never returns.
    boolean cleared = why instanceof BatonException error && error.code() == Code.STORAGE_CLEARED;
    if (files != null && !cleared) {
      files.close();
    }
    Values values = platform.values();
    post(
        Wire.control(values, Wire.STOPPED)
            .add(why == null ? values.nothing() : Errors.encode(values, why))
            .add(epoch));
    slow.cancel();
    lobby.close();
    owner.silence();
  }

  private void post(Value message) {
    platform.parent().post(message);
  }

  @Override
  public void abort(Throwable why) {
    if (why instanceof BatonException error && error.code() == Code.STORAGE_CLEARED) {
      cleared();
    } else if (!over) {
      platform.report(why);
      end(null, null);
    }
  }

  @Override
  public void flush() {
    if (open != null && owner.hasNews()) {
      open.guard.release();
    }
  }

  @Override
  public void beat(double now) {
    if (now - beatAt > BEAT_EVERY) {
      showLife();
    }
  }

  @Override
  public Promise<Void> dismissAll() {
    Open was = Objects.requireNonNull(open);
    Promise<Void> dismissed = new Promise<>();
    was.guard.check(
        () -> {
          if (departure != null) {
            departure.count();
          }
          owner.dismiss(was.handler);
          dismissed.resolve(null);
        });
    return dismissed;
  }

  @Override
  public Topic topic() {
    return topic;
  }

  @Override
  public int version() {
    return version;
  }

  @Override
  public FileSet files() {
    return Objects.requireNonNull(files);
  }

  @Override
  public CallQueue queue() {
    return owner.queue;
  }

  @Override
  public List<Session> sessions() {
    return owner.sessions;
  }
}
