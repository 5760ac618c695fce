package dev.tabbaton.simulation;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.Fault;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps every call, and checks the promises that hold for all: it settles, in time, and why. */
final class Referee {
  /** What a workload throws or aborts with. It must come back unchanged. */
  static final class OwnError extends RuntimeException {
    private static final long serialVersionUID = 1;

    OwnError() {
      super("the caller's own error", null, false, false);
    }
  }

  static final double USUAL = Wait.DEFAULT.timeout();

  /** A lock's timeout first asks who is in the way. */
  private static final double SLACK = 1_100;

  final Origin origin;
  final SplittableRandom random;
  private final List<Call> calls = new ArrayList<>();

  /** When every call of the fault phase had settled. */
  double quietSince;

  /** A harsher fault than a switch of tabs is planned, or a connection or database may end. */
  boolean mayLoseOwner;

  private int secondsVacant;
  private double filesStuckAt = Double.NEGATIVE_INFINITY;

  Referee(Origin origin) {
    this.origin = origin;
    this.random = origin.random();
  }

  static void require(boolean promise, String broken, Object... details) {
    if (!promise) {
      throw new AssertionError(
          broken + Stream.of(details).map(d -> "\n  " + d).collect(Collectors.joining()));
    }
  }

  Call begin(Platform page, String what, double timeout) {
    Call call = new Call(calls.size() + 1, what, Origin.contextOf(page), origin.now(), timeout);
    calls.add(call);
    note(() -> "makes call " + call.number + ": " + what);
    return call;
  }

  /** Follows a call. {@code excused} says whether it may reject as it did. */
  <T> Promise<T> follow(Call call, Promise<T> outcome, Predicate<Call> excused) {
    outcome.listen(
        value -> settle(call, null),
        error -> {
          settle(call, error);
          count("a call rejects with " + (call.code() == null ? "its own error" : call.code()));
          require(excused.test(call), "A call rejected for no good reason.", call, error);
        });
    return outcome;
  }

  /** Checks that a wait which ends now has kept its deadline, as far as its tab was awake. */
  void checkDeadline(Call call) {
    double start = Math.max(call.madeAt, call.page.tab().awakeSince());
    require(origin.now() <= start + call.timeout + SLACK, "A call missed its deadline.", call);
  }

  /** Mostly the default. Sometimes a short deadline, or a signal that aborts soon. */
  Wait pickWait(Platform page) {
    int draw = random.nextInt(20);
    if (draw == 0) {
      Signal signal = new Signal();
      page.clock().after(random.nextDouble(30), () -> signal.abort(new OwnError()));
      return Wait.DEFAULT.with(signal);
    }
    return draw == 1 ? Wait.upTo(1 + random.nextInt(500)) : Wait.DEFAULT;
  }

  /** Usually a few milliseconds, now and then as long as {@code longest}. */
  Promise<Void> pause(Platform context, double longest) {
    Promise<Void> paused = new Promise<>();
    double time = random.nextDouble(random.nextInt(12) == 0 ? longest : 10);
    context.clock().after(time, () -> paused.resolve(null));
    return paused;
  }

  /** The reasons for which any call of a database or service may reject. */
  boolean excusesRemote(Call call) {
    if (call.code() == null) {
      return call.error instanceof OwnError;
    }
    return switch (call.code()) {
      case TIMEOUT, FILE_BUSY -> mayTimeOut(call);
      case QUOTA -> ranOutOfRoom() || struck(Fault.SHORT_WRITES);
      case STORAGE_CLEARED -> struck(Fault.CLEARED_STORAGE);
      // A call is given up only when a second worker goes down in it.
      case STORAGE_UNAVAILABLE ->
          struck(Fault.NO_WEB_LOCKS) || ioErrors() > 1 || (ioErrors() > 0 && mayTimeOut(call));
      case WORKER_FAILED -> struck(Fault.WORKER_DEATH, Fault.WORKER_HANG);
      default -> false;
    };
  }

  private boolean mayTimeOut(Call call) {
    return call.timeout < USUAL
        || !call.awake
        || struck(Fault.WORKER_HANG, Fault.WORKER_DEATH, Fault.STALLED_LOCK_QUEUE)
        || origin.now() - filesStuckAt < USUAL;
  }

  /** A tab that is stopped holds others up only while it has the files. Call it once. */
  void watchStoppedTabs() {
    boolean vacant = true;
    for (LockTable.Claim claim : origin.world().locks().claims()) {
      if (claim.isHeld() && claim.name().startsWith("tab-baton:files:")) {
        vacant = false;
        filesStuckAt = claim.context().isSuspended() ? origin.now() : filesStuckAt;
      }
    }
    boolean neglected =
        vacant
            && unsettled().stream()
                .anyMatch(call -> call.needsOwner && call.page.tab().awakeSince() < origin.now());
    secondsVacant = neglected ? secondsVacant + 1 : 0;
    require(
        secondsVacant <= 4
            || ranOutOfRoom()
            || struck(
                Fault.WORKER_HANG,
                Fault.WORKER_DEATH,
                Fault.STALLED_LOCK_QUEUE,
                Fault.IO_ERROR,
                Fault.SHORT_WRITES),
        "Nobody took the files, though a call was waiting.");
    origin.after(1_000, this::watchStoppedTabs);
  }

  /**
   * A call may lose its owner, unless every owner has left only to pass the baton on, with every
   * tab running.
   */
  boolean excusesLostOwner(Call call) {
    if (call.code() != BatonException.Code.OWNER_LOST) {
      return false;
    }
    require(
        mayLoseOwner || suspendedHiddenTab(),
        "An orderly handover cut a call short.",
        call,
        call.error);
    return true;
  }

  /** The reasons for which any call that works under a lock, on records, may reject. */
  boolean excusesLocal(Call call) {
    if (call.code() == null) {
      return call.error instanceof OwnError
          || (ranOutOfRoom() && PlatformException.is(call.error, PlatformException.QUOTA_EXCEEDED));
    }
    return switch (call.code()) {
      case QUOTA -> ranOutOfRoom();
      case STORAGE_CLEARED -> struck(Fault.CLEARED_STORAGE);
      case LOCK_LOST ->
          !call.awake
              || struck(Fault.CLEARED_STORAGE)
              || (struck(Fault.NO_WEB_LOCKS) && ranOutOfRoom());
      default -> false;
    };
  }

  /** Whether a tab may have held a lock while its work stood still. */
  boolean anyTabSlept() {
    return struck(Fault.HIDE, Fault.SWITCH, Fault.FREEZE, Fault.SUSPEND, Fault.STALLED_LOCK_QUEUE);
  }

  /** Lets time pass until {@code condition} holds. Asking between all tasks would be slow. */
  void eventually(BooleanSupplier condition, String broken, Supplier<Object> detail) {
    for (double step = 5; !condition.getAsBoolean(); step *= 1.5) {
      if (step > Simulation.QUIET / 2) {
        require(false, broken, detail.get());
      }
      origin.runFor(step);
    }
  }

  boolean suspendedHiddenTab() {
    return origin.world().counters().containsKey("a hidden tab is suspended");
  }

  boolean ranOutOfRoom() {
    return struck(Fault.QUOTA, Fault.FULL_DISK);
  }

  /** How many file operations have failed, or handles have died. */
  long ioErrors() {
    return origin.world().counters().entrySet().stream()
        .filter(counter -> counter.getKey().endsWith("an I/O error"))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  boolean struck(Fault... faults) {
    return !Collections.disjoint(origin.faults().struck(), List.of(faults));
  }

  int callsMade() {
    return calls.size();
  }

  /** Calls that a live page still waits for. */
  List<Call> unsettled() {
    return calls.stream().filter(call -> !call.isSettled() && call.page.isAlive()).toList();
  }

  void count(String path) {
    origin.world().count(path);
  }

  void note(Supplier<String> text) {
    if (origin.trace().isOn()) {
      origin.note(text.get());
    }
  }

  private void settle(Call call, Throwable error) {
    call.settledAt = origin.now();
    call.error = error;
    call.awake = call.page.tab().awakeSince() <= call.madeAt;
    note(() -> "call " + call.number + (error == null ? " resolves" : " rejects: " + error));
  }
}
