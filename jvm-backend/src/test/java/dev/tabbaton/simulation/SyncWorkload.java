package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sync.Snapshot;
import dev.tabbaton.sync.Sync;
import dev.tabbaton.sync.SyncOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A sync against a server that counts up once for each new idempotency key. So a snapshot's value
 * equals its version only if no key was lost and none was used twice.
 */
final class SyncWorkload extends Workload<SyncWorkload.Tab> {
  private final Holders fetchers;
  private final Map<String, Integer> answers = new HashMap<>();
  private final Set<Long> committed = new HashSet<>();
  private final double maxAge;
  private final boolean forces;
  private long newestSeen;
  private boolean networkFails = true;

  SyncWorkload(Referee referee) {
    super(referee);
    this.fetchers = new Holders(referee);
    this.maxAge = random.nextInt(300);
    this.forces = random.nextBoolean();
  }

  @Override
  Tab actorFor(Platform page) {
    return new Tab(page);
  }

  @Override
  void check() {
    List<Tab> live = live();
    Snapshot stored = referee.origin.await(live.get(0).sync.read());
    require(cleared() || stored.version() >= newestSeen, "A snapshot was lost.", stored);
    for (Tab tab : live) {
      referee.eventually(
          () ->
              tab.sync.state().syncing() == Sync.Where.NOWHERE
                  && tab.sync.state().snapshot() != null
                  && tab.sync.state().snapshot().version() >= stored.version(),
          "A tab never caught up with the stored snapshot.",
          () -> Origin.contextOf(tab.page) + " shows " + tab.sync.state() + ", not " + stored);
    }
  }

  private boolean cleared() {
    return referee.struck(Fault.CLEARED_STORAGE);
  }

  private Promise<Void> hop(Platform page) {
    return referee
        .pause(page, 400)
        .then(
            arrived ->
                networkFails && random.nextInt(15) == 0
                    ? Promise.rejected(new Referee.OwnError())
                    : Promise.done());
  }

  final class Tab implements Actor {
    private final Platform page;
    private final Sync sync;

    Tab(Platform page) {
      this.page = page;
      sync = new Sync(new Locks(page), "cache", SyncOptions.of(maxAge, this::fetch));
    }

    private Promise<Value> fetch(SyncOptions.Attempt attempt) {
      Snapshot current = attempt.current();
      // Once the clock has been set an age can be unknown, and then fetching is right.
      require(
          forces
              || referee.struck(Fault.CLOCK_JUMP)
              || current == null
              || page.clock().wallTime() - current.syncedAt() >= maxAge,
          "A fresh snapshot was fetched again.",
          current);
      Holders.Hold hold = fetchers.begin(page, "fetch", Mode.EXCLUSIVE, attempt.signal(), false);
      return hop(page)
          .map(arrived -> serve(attempt.idempotencyKey()))
          .then(count -> hop(page).map(returned -> page.values().number(count)))
          .always(() -> fetchers.end(hold));
    }

    private int serve(String key) {
      if (answers.containsKey(key)) {
        referee.count("a fetch is repeated with its idempotency key");
      }
      return answers.computeIfAbsent(key, fresh -> answers.size() + 1);
    }

    @Override
    public void act() {
      Sync.Request request = Sync.Request.DEFAULT.waiting(referee.pickWait(page));
      run(
          switch (random.nextInt(6)) {
            case 0 -> request.skipping();
            case 1 -> forces ? request.forcing() : request;
            default -> request;
          });
    }

    @Override
    public Promise<?> probe() {
      networkFails = false;
      return run(Sync.Request.DEFAULT.waiting(Wait.upTo(Simulation.QUIET)));
    }

    @Override
    public Promise<Void> close() {
      return sync.close();
    }

    private Promise<?> run(Sync.Request request) {
      Call call = referee.begin(page, "sync", request.limit().timeout());
      long atLeast = newestSeen;
      return referee.follow(call, sync.run(request).map(r -> check(r, atLeast)), this::excused);
    }

    private Sync.Result check(Sync.Result result, long atLeast) {
      Snapshot snapshot = result.snapshot();
      if (result.status() != Sync.Status.BUSY && !cleared()) {
        long version = snapshot.version();
        require(version >= atLeast, "A sync went back to an older snapshot.", snapshot);
        require(snapshot.value().asInt() == version, "An idempotency key changed.", snapshot);
        require(
            result.status() == Sync.Status.FRESH || committed.add(version),
            "Two runs committed one version.",
            snapshot);
        newestSeen = Math.max(newestSeen, version);
      }
      return result;
    }

    private boolean excused(Call call) {
      return referee.excusesLocal(call)
          || (call.code() == Code.TIMEOUT
              && (call.timeout < Referee.USUAL || !call.awake || referee.anyTabSlept()));
    }
  }
}
