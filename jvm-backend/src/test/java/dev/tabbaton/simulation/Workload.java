package dev.tabbaton.simulation;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Platform;

/** Random use of one part of the library, with the checks of what that part promises. */
interface Workload {
  /** One page's share of it. Its methods run in tasks of that page. */
  interface Actor {
    /** Makes one random call. */
    void act();

    /** Makes a call that must succeed now that the faults are over. */
    Promise<?> probe();

    Promise<Void> close();
  }

  Actor join(Platform page);

  /** Checks the end state, while every actor is open and idle. It may let time pass. */
  void check();

  /** Checks what is stored, after every actor has closed. */
  default void checkStored() {}
}
