package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.election.Election;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Exclusive, shared, tried, stolen and priority locks, work done once, and an election. */
final class LockWorkload extends Workload<LockWorkload.Tab> {
  private static final String STEALABLE = "stealable";

  private final Holders holders;
  private final Set<String> done = new HashSet<>();
  private final Set<Long> terms = new HashSet<>();
  private long lastTerm;

  LockWorkload(Referee referee) {
    super(referee);
    this.holders = new Holders(referee);
  }

  @Override
  Tab actorFor(Platform page) {
    return new Tab(page);
  }

  @Override
  void check() {
    referee.eventually(
        () -> leaders() == 1, "A quiet election does not have exactly one leader.", this::leaders);
  }

  private long leaders() {
    return live().stream().filter(tab -> tab.election.isLeader()).count();
  }

  private boolean cleared() {
    return referee.struck(Fault.CLEARED_STORAGE);
  }

  final class Tab implements Actor {
    private final Platform page;
    private final Locks locks;
    private final Election election;

    Tab(Platform page) {
      this.page = page;
      locks = new Locks(page);
      election = Election.join(locks, "leader", this::lead);
    }

    private Promise<Void> lead(Election.Term term) {
      Holders.Hold hold = holders.begin(page, "leadership", Mode.EXCLUSIVE, term.signal(), false);
      term.signal().onAbort(reason -> holders.end(hold));
      // A stalled leaseholder may hear of its term after its successor has.
      boolean ordered = term.number() > lastTerm || referee.struck(Fault.NO_WEB_LOCKS);
      require(
          (terms.add(term.number()) && ordered) || cleared(),
          "A term's number did not grow.",
          term.number() + " after " + lastTerm);
      lastTerm = term.number();
      return Promise.done();
    }

    @Override
    public void act() {
      Wait wait = referee.pickWait(page);
      String name = random.nextBoolean() ? "a" : "b";
      LockOptions exclusive = LockOptions.EXCLUSIVE.waiting(wait).labelled("work");
      switch (random.nextInt(12)) {
        case 0, 1 -> withLock(name, LockOptions.SHARED.waiting(wait));
        case 2 -> withLock(STEALABLE, random.nextInt(3) == 0 ? exclusive.stealing() : exclusive);
        case 3 ->
            ask("tryLock", Wait.DEFAULT, work -> locks.tryLock(name, LockOptions.EXCLUSIVE, work));
        case 4 -> ask("foreground", wait, work -> locks.priorityLock("p").foreground(wait, work));
        case 5 ->
            ask(
                "background",
                Wait.FOREVER,
                work ->
                    locks
                        .priorityLock("p")
                        .background(List.of(1, 2), wait, (step, lock) -> work.apply(lock)));
        case 6 -> once("job" + random.nextInt(3), wait);
        case 7 -> {
          election.resign();
          withLock(name, exclusive.yielding());
        }
        default -> withLock(name, exclusive);
      }
    }

    @Override
    public Promise<?> probe() {
      return withLock("a", LockOptions.EXCLUSIVE.waiting(Wait.upTo(Simulation.QUIET)));
    }

    @Override
    public Promise<Void> close() {
      return election.close();
    }

    private Promise<?> withLock(String name, LockOptions options) {
      String what = "withLock " + name + " " + options.mode() + (options.steals() ? " steal" : "");
      return ask(what, options.limit(), work -> locks.withLock(name, options, work));
    }

    private void once(String job, Wait wait) {
      ask(
          "once " + job,
          wait,
          work ->
              locks
                  .once(job, wait, work)
                  .map(
                      ran -> {
                        require(!ran || done.add(job) || cleared(), "Once ran twice.", job);
                        return ran;
                      }));
    }

    private Promise<?> ask(
        String what, Wait wait, Function<Function<Lock, Promise<Void>>, Promise<?>> request) {
      Call call = referee.begin(page, what, wait.timeout());
      List<Lock> granted = new ArrayList<>();
      Promise<?> outcome =
          request
              .apply(
                  lock -> {
                    referee.checkDeadline(call);
                    granted.add(lock);
                    return work(lock);
                  })
              .always(
                  () -> {
                    if (granted.isEmpty()) {
                      referee.checkDeadline(call);
                    }
                  });
      return referee.follow(call, outcome, c -> excused(c, granted));
    }

    /** An exclusive holder counts up in a record, with a pause between its read and its write. */
    private Promise<Void> work(Lock lock) {
      boolean stealable = lock.name().equals(STEALABLE);
      Holders.Hold hold = holders.begin(page, lock, stealable);
      String key = "count:" + lock.name();
      // Web Locks have no tokens, so nothing refuses a holder that has not yet heard of a steal.
      boolean counts = lock.mode() == Mode.EXCLUSIVE && (!stealable || lock.token() != 0);
      return page.records()
          .get(key)
          .then(
              before ->
                  referee
                      .pause(page, stealable ? 4000 : 400)
                      .then(paused -> counts ? countUp(lock, key, before) : Promise.done()))
          .always(() -> holders.end(hold));
    }

    private Promise<Void> countUp(Lock lock, String key, Value before) {
      int expected = before.isNull() ? 0 : before.asInt();
      return lock.<Void>update(
              List.of(key),
              tx -> {
                int found = tx.get(key).isNull() ? 0 : tx.get(key).asInt();
                require(
                    found == expected || cleared(),
                    "A holder that had been replaced could still write.",
                    lock.name() + " in " + Origin.contextOf(page));
                tx.put(key, page.values().number(expected + 1));
                return null;
              })
          .recover(
              error -> {
                if (error instanceof BatonException && !lock.signal().isAborted()) {
                  referee.count("a fencing token refuses a write");
                }
                return Promise.rejected(error);
              });
    }

    private boolean excused(Call call, List<Lock> granted) {
      // Holders have no deadline, so any wait may run out, but never once its work has begun.
      return (call.code() == Code.TIMEOUT && (granted.isEmpty() || call.what.equals("background")))
          || (call.code() == Code.LOCK_LOST && call.what.contains(STEALABLE))
          || referee.excusesLocal(call);
    }
  }
}
