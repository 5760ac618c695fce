package dev.tabbaton.calls;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.FileSet;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A worker's term from start to end: the files lock, the files, the handler, and letting go. */
final class Tenure implements Term, Lobby.Listener, ClearingGuard.Host {
  /** For this long after the open, its check of the files still serves for a tab that joins. */
  private static final double FRESH = 100;

  private static final double BEAT_EVERY = 1_000;

  private final Platform platform;
  private final Topic topic;
  private final int version;
  private final LockManager locks;
  private final Lobby lobby;
  private final Owner owner;
  private final Opening opening;

  /** Each client's latest hello from while the files were not open. */
  private final Map<String, Value> early = new LinkedHashMap<>();

  private @Nullable FileSet files;
  private @Nullable String epoch;
  private @Nullable ClearingGuard guard;
  private @Nullable Handler handler;
  private @Nullable BatonException fileFailure;
  private @Nullable Departure departure;

  private double beatAt;
  private double openedAt;
  private boolean reopening;
  private boolean aborted;
  private boolean over;

  Tenure(Platform platform, Topic topic, String term, int version) {
    this.platform = platform;
    this.topic = topic;
    this.version = version;
    locks = Objects.requireNonNull(platform.locks());
    lobby = new Lobby(platform, topic, version, true, this);
    owner = new Owner(platform, locks, term, topic, this);
    opening = new Opening(platform, topic, term, lobby);
  }

  void open(Resource resource, @Nullable String knownEpoch) {
    opening
        .take(locks, resource.files(), knownEpoch)
        .then(
            taken -> {
              files = taken.files();
              epoch = taken.epoch().id();
              guard = new ClearingGuard(platform.clock(), taken.epoch(), this);
              taken.files().broken().listen(this::fileFailed, platform::report);
              // The last owner may have died between a write and its flush. A power cut could then
              // take that write away from under later ones, and SQLite would discard its whole log.
              taken.files().flush();
              guard().releaseAfterCheck();
              return resource.open(this);
            })
        .listen(
            this::serve,
            error -> {
              if (isSound()) {
                end(error, null);
              }
            });
  }

  private void serve(Handler opened) {
    if (over || !isSound()) {
      return;
    }
    handler = opened;
    openedAt = platform.clock().now();
    opening.end();
    post(Wire.control(platform.values(), Wire.OPENED));
    admitEarly();
  }

  private void admitEarly() {
    List<Value> hellos = new ArrayList<>(early.values());
    early.clear();
    hellos.forEach(hello -> hear(Wire.HELLO, hello));
  }

  @Override
  public void hear(int type, Value message) {
    if (type == Wire.LEFT && handler != null && !over) {
      owner.left(message.at(Lobby.BODY).asString(), handler);
    } else if (type != Wire.HELLO || over || aborted) {
      return;
    } else if (departure != null) {
      departure.hear(message);
    } else if (handler == null || reopening) {
      early.put(message.at(Lobby.BODY).asString(), message);
      if (handler == null) {
        opening.explainSoon();
      }
    } else if (owner.admit(message, Objects.requireNonNull(epoch), handler)) {
      // A tab opened just after site data was cleared must not join the deleted files.
      if (platform.clock().now() - openedAt > FRESH) {
        guard().releaseAfterCheck();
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
    if (handler != null) {
      owner.noted(handler);
    }
  }

  /** Hands over in good order. {@code leaver} is a client that will not return. */
  void stop(@Nullable String leaver) {
    Handler serving = handler;
    if (serving != null && departure == null && !aborted) {
      Departure leaving = new Departure(owner.sessions);
      departure = leaving;
      if (leaver != null) {
        owner.left(leaver, serving);
      }
      Promise.attempt(serving::close)
          .then(closed -> dismissAll())
          .then(dismissed -> leaving.await(platform.clock()))
          .listen(heard -> end(null, null), this::abort);
    }
  }

  /** The handles may be dead for good, so another worker has to open the files anew. */
  private void fileFailed(BatonException why) {
    fileFailure = why;
    guard().releaseAfterCheck();
    // A microtask later, as this is heard in the middle of the handler's work.
    platform
        .clock()
        .microtask(
            () -> {
              if (handler == null) {
                abort(why);
              } else {
                stop(null);
              }
            });
  }

  @Override
  public void cleared() {
    end(StorageErrors.cleared(topic.label()), epoch);
  }

  @Override
  public void send() {
    owner.flush();
  }

  @Override
  public void setPaused(boolean paused) {
    if (handler != null && !over) {
      owner.setPaused(paused, handler);
    }
  }

  private ClearingGuard guard() {
    return Objects.requireNonNull(guard);
  }

  private void end(@Nullable Throwable why, @Nullable String ofEpoch) {
    if (over) {
      return;
    }
    over = true;
    // In Chromium, closing a handle whose file was cleared never returns.
    boolean cleared = BatonException.is(why, Code.STORAGE_CLEARED);
    if (files != null && !cleared) {
      files.close();
    }
    Values values = platform.values();
    Throwable reason = why == null ? fileFailure : why;
    post(
        Wire.control(values, Wire.STOPPED)
            .add(reason == null ? values.nothing() : Errors.encode(values, reason))
            .add(ofEpoch)
            .add(values.bool(why == null && fileFailure != null)));
    opening.end();
    lobby.close();
    owner.silence();
  }

  private void post(Value message) {
    platform.parent().post(message);
  }

  @Override
  public void abort(Throwable why) {
    if (aborted || over) {
      return;
    }
    aborted = true;
    owner.halt();
    if (fileFailure == null && !(why instanceof BatonException)) {
      platform.report(why);
    }
    guard()
        .check()
        .always(
            () -> {
              owner.flush();
              end(null, null);
            });
  }

  @Override
  public boolean isSound() {
    return fileFailure == null && !aborted;
  }

  @Override
  public Promise<Void> reopenCutFiles() {
    if (files().cut() == 0) {
      return Promise.done();
    }
    reopening = true;
    // The first check is because Chromium never returns from closing a cleared file. The second is
    // because opening one makes it anew, empty.
    return guard()
        .check()
        .then(
            there -> files().reopenCut(Objects.requireNonNull(platform.files()), platform.clock()))
        .then(reopened -> guard().check())
        .then(
            same -> {
              reopening = false;
              admitEarly();
              return Promise.done();
            });
  }

  @Override
  public void flush() {
    if (handler != null && owner.hasNews()) {
      guard().release();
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
    return guard()
        .check()
        .then(
            there -> {
              if (departure != null) {
                departure.count();
              }
              // A farewell would promise that no unanswered call has left anything behind.
              if (aborted) {
                return new Promise<>();
              }
              owner.dismiss(Objects.requireNonNull(handler));
              return Promise.done();
            });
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
