package dev.tabbaton.internal.util;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.RenewableLocks;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a context on the locks that the other tabs use, when clearing site data replaces them.
 *
 * <p>At the first sign of a clearing every request is lost. The next request looks for the new
 * locks, and all wait until that is over. Locks are known to be new when they do not list one that
 * is held on the old. A worker cannot reach the new locks, so it gets none.
 */
public final class LastingLocks implements LockManager {
  /** The sign comes as the clearing begins, and the new locks only as it ends. */
  private static final double FIRST_PAUSE = 50;

  private static final double LAST_PAUSE = 800;

  /**
   * New locks are used once they have lasted this long. Several responses may each clear the site's
   * data, and Chromium can hang all of a page's IndexedDB if it is opened during a clearing.
   */
  private static final double QUIET = 150;

  private final Platform platform;
  private final Set<LastingRequest> open = new LinkedHashSet<>();
  private RenewableLocks locks;
  private Subscription watch = Subscription.NONE;

  /** Resolves once {@link #locks} can be used. Null before the first use and after a clearing. */
  private @Nullable Promise<Void> usable;

  /** There has been a sign of a clearing, and no new locks have been found since. */
  private boolean cleared;

  private boolean doubted;
  private boolean unwatched;

  public LastingLocks(Platform platform, RenewableLocks locks) {
    this.platform = platform;
    this.locks = locks;
  }

  @Override
  public Request request(String name, Mode mode, Policy policy) {
    LastingRequest request = new LastingRequest();
    open.add(request);
    whenUsable().listen(nothing -> request.ask(name, mode, policy), request::refuse);
    return request;
  }

  @Override
  public Promise<List<Claim>> query() {
    return whenUsable().then(nothing -> locks.query());
  }

  /**
   * Other code may have tied the page to its locks, before a clearing that no watch was there for.
   */
  @Override
  public void doubt() {
    Promise<Void> asked = usable;
    if (!doubted && platform.isPage() && asked != null && asked.isSettled()) {
      doubted = true;
      successor()
          .listen(
              found -> {
                if (found != null) {
                  found.discard();
                  if (usable == asked) {
                    onCleared();
                  }
                }
              },
              unanswered -> {});
    }
  }

  private Promise<Void> whenUsable() {
    if (usable != null) {
      return usable;
    }
    cleared |= locks.wasCleared();
    if (cleared && !platform.isPage()) {
      return Promise.rejected(
          new BatonException(
              BatonException.Code.STORAGE_CLEARED,
              "Site data was cleared, so this worker shares no locks with the tabs. Start a new one."));
    }
    Promise<Void> renewed = new Promise<>();
    usable = renewed;
    boolean mayHaveMissed = unwatched && platform.isPage();
    unwatched = false;
    (cleared ? Promise.done() : keep(locks))
        .then(kept -> cleared || mayHaveMissed ? renew(FIRST_PAUSE) : Promise.done())
        .listen(
            renewed::resolve,
            error -> {
              cleared = true;
              usable = null;
              renewed.reject(error);
            });
    return renewed;
  }

  private Promise<Void> keep(RenewableLocks current) {
    watch.cancel();
    if (current != locks) {
      locks.discard();
    }
    locks = current;
    cleared = false;
    watch = current.watch(this::onCleared, this::onWatchDeleted);
    return Promise.done();
  }

  /** A wipe is to leave nothing behind, so the watch starts again only once it is needed. */
  private void onWatchDeleted() {
    if (open.isEmpty() && usable != null && usable.isSettled()) {
      usable = null;
      unwatched = true;
    } else if (usable != null) {
      watch = locks.watch(this::onCleared, this::onWatchDeleted);
    }
  }

  private void onCleared() {
    cleared = true;
    if (usable != null && usable.isSettled()) {
      usable = null;
      for (LastingRequest request : new ArrayList<>(open)) {
        request.lose();
      }
    }
  }

  /** If no new locks appear, the old ones were not cleared after all. */
  private Promise<Void> renew(double pause) {
    return successor()
        .then(
            found -> {
              if (found != null) {
                return keep(found).then(kept -> renewAfter(QUIET, FIRST_PAUSE));
              } else if (!cleared) {
                return Promise.done();
              }
              return pause > LAST_PAUSE ? keep(locks) : renewAfter(pause, pause * 4);
            });
  }

  private Promise<Void> renewAfter(double delay, double nextPause) {
    Promise<Void> paused = new Promise<>();
    platform.clock().after(delay, () -> paused.resolve(null));
    return paused.then(nothing -> renew(nextPause));
  }

  /** The locks that have replaced these, if any have. */
  private Promise<@Nullable RenewableLocks> successor() {
    return locks.another().then(other -> isApart(other).map(apart -> keepIf(apart, other)));
  }

  private static @Nullable RenewableLocks keepIf(boolean apart, RenewableLocks other) {
    if (!apart) {
      other.discard();
    }
    return apart ? other : null;
  }

  /** Locks that refuse the probe are of no more use, so that counts as yes. */
  private Promise<Boolean> isApart(RenewableLocks other) {
    String name = ProbeLocks.newName(platform);
    Request probe = locks.request(name, Mode.SHARED, Policy.WAIT);
    return probe
        .granted()
        .then(granted -> other.query())
        .always(probe::release)
        .map(
            claims -> {
              for (Claim claim : claims) {
                if (claim.name().equals(name)) {
                  return false;
                }
              }
              return true;
            })
        .recover(refused -> Promise.resolved(true));
  }

  private final class LastingRequest implements Request {
    private final Promise<Boolean> granted = new Promise<>();
    private final Promise<Void> lost = new Promise<>();
    private @Nullable Request asked;
    private boolean wasCleared;

    void ask(String name, Mode mode, Policy policy) {
      if (open.contains(this)) {
        asked = locks.request(name, mode, policy);
        asked.granted().forwardTo(granted);
        asked.lost().forwardTo(lost);
      }
    }

    void refuse(Throwable why) {
      if (open.remove(this)) {
        granted.reject(why);
      }
    }

    void lose() {
      if (open.contains(this)) {
        wasCleared = true;
        lost.resolve(null);
        release();
      }
    }

    @Override
    public Promise<Boolean> granted() {
      return granted;
    }

    @Override
    public Promise<Void> lost() {
      return lost;
    }

    @Override
    public boolean isCleared() {
      return wasCleared;
    }

    @Override
    public long token() {
      return 0;
    }

    /** Locks that were discarded may never answer. */
    @Override
    public Promise<Void> release() {
      open.remove(this);
      Promise<Void> freed = asked == null ? Promise.done() : asked.release();
      return wasCleared ? Promise.done() : freed;
    }
  }
}
