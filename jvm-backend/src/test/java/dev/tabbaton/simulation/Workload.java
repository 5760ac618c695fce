package dev.tabbaton.simulation;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.platform.Platform;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Random use of one part of the library, with the checks of what that part promises. */
abstract class Workload<A extends Workload.Actor> {
  /** One page's share of it. Its methods run in tasks of that page. */
  interface Actor {
    /** Makes one random call. */
    void act();

    /** Makes a call that must succeed now that the faults are over. */
    Promise<?> probe();

    Promise<Void> close();
  }

  final Referee referee;
  final SplittableRandom random;
  private final Map<Platform, A> actors = new LinkedHashMap<>();

  Workload(Referee referee) {
    this.referee = referee;
    this.random = referee.random;
  }

  abstract A actorFor(Platform page);

  /** Checks the end state, while every actor is open and idle. It may let time pass. */
  abstract void check();

  /** Checks what is stored, after every actor has closed. */
  void checkStored() {}

  final void join(Platform page) {
    actors.put(page, actorFor(page));
  }

  final A actorIn(Platform page) {
    return actors.get(page);
  }

  /** The actors whose pages are alive, oldest first. */
  final List<A> live() {
    return actors.keySet().stream()
        .filter(page -> Origin.contextOf(page).isAlive())
        .map(actors::get)
        .toList();
  }
}
