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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A worker's term from start to end: the files lock, the files, the handler, and letting go. */
final class Tenure implements Term, Lobby.Listener {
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

  /** Each client's latest hello from before the open. */
  private final Map<String, Value> early = new LinkedHashMap<>();

  private @Nullable FileSet files;
  private @Nullable String epoch;
  private @Nullable Open open;
  private @Nullable Departure departure;

  private double beatAt;
  private double openedAt;
  private boolean over;

  private record Open(Handler handler, String epoch, ClearingGuard guard) {}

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
              // The last owner may have died between a write and its flush. A power cut could then
              // take that write away from under later ones, and SQLite would discard its whole log.
              taken.files().flush();
              ClearingGuard guard =
                  new ClearingGuard(platform.clock(), taken.epoch(), owner::flush, this::cleared);
              guard.releaseAfterCheck();
              return resource
                  .open(this)
                  .map(handler -> new Open(handler, taken.epoch().id(), guard));
            })
        .listen(this::serve, error -> end(error, null));
  }

  private void serve(Open opened) {
    if (over) {
      return;
    }
    open = opened;
    openedAt = platform.clock().now();
    opening.end();
    post(Wire.control(platform.values(), Wire.OPENED));
    early.values().forEach(hello -> hear(Wire.HELLO, hello));
    early.clear();
  }

  @Override
  public void hear(int type, Value message) {
    if (type != Wire.HELLO || over) {
      return;
    } else if (departure != null) {
      departure.hear(message);
    } else if (open == null) {
      early.put(message.at(Lobby.BODY).asString(), message);
      opening.explainSoon();
    } else if (owner.admit(message, open.epoch, open.handler)) {
      // A tab opened just after site data was cleared must not join the deleted files.
      if (platform.clock().now() - openedAt > FRESH) {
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
    end(StorageErrors.cleared(topic.label()), epoch);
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
    post(
        Wire.control(values, Wire.STOPPED)
            .add(why == null ? values.nothing() : Errors.encode(values, why))
            .add(ofEpoch));
    opening.end();
    lobby.close();
    owner.silence();
  }

  private void post(Value message) {
    platform.parent().post(message);
  }

  @Override
  public void abort(Throwable why) {
    if (BatonException.is(why, Code.STORAGE_CLEARED)) {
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
