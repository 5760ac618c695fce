package dev.tabbaton.locks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;

/** A call of {@code withLock}, in a tab of its own, whose work lasts until the test ends it. */
final class Holder {
  final EmulatedTab tab;
  final Locks locks;
  final Promise<String> work = new Promise<>();
  final Promise<String> call;
  Lock lock;

  private final Origin origin;

  private Holder(Origin origin, EmulatedTab tab, LockOptions options) {
    this.origin = origin;
    this.tab = tab;
    locks = new Locks(tab.platform());
    call =
        locks.withLock(
            "index",
            options,
            granted -> {
              lock = granted;
              return work;
            });
  }

  /** Returns once the request has taken its place in the queue of the lock "index". */
  static Holder ask(Origin origin, LockOptions options) {
    Holder holder = new Holder(origin, origin.open(), options);
    origin.runFor(100);
    return holder;
  }

  static Holder hold(Origin origin, LockOptions options) {
    return ask(origin, options).grantedWithin(100);
  }

  boolean wasGranted() {
    return lock != null;
  }

  Holder grantedWithin(double milliseconds) {
    origin.runUntil(this::wasGranted, milliseconds);
    return this;
  }

  void finish() {
    work.resolve("done");
    assertThat(origin.await(call)).isEqualTo("done");
  }
}
