package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;
import static dev.tabbaton.platform.LockManager.Mode.EXCLUSIVE;
import static dev.tabbaton.platform.LockManager.Mode.SHARED;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import java.util.List;

final class LockClauses {
  private LockClauses() {}

  static List<Clause> all() {
    return List.of(
        page(
            "a grant comes in a later task",
            "asked, microtask, granted",
            rig -> {
              Request request = rig.queue("granted", EXCLUSIVE);
              rig.log("asked");
              rig.platform.clock().microtask(() -> rig.log("microtask"));
              return request.granted();
            }),
        page(
            "a lock is not re-entrant, and waiters are served in order",
            "first, releasing, second, third",
            rig -> {
              Request first = rig.queue("first", EXCLUSIVE);
              Request second = rig.queue("second", EXCLUSIVE);
              Request third = rig.queue("third", EXCLUSIVE);
              second.granted().then(yes -> second.release());
              return first
                  .granted()
                  .then(yes -> rig.settleLocks())
                  .map(done -> rig.log("releasing"))
                  .then(done -> first.release())
                  .then(done -> third.granted());
            }),
        page(
            "a reader waits behind a queued writer",
            "reader, reader, releasing, writer, late reader",
            rig -> {
              Request first = rig.queue("reader", SHARED);
              Request second = rig.queue("reader", SHARED);
              Request writer = rig.queue("writer", EXCLUSIVE);
              Request late = rig.queue("late reader", SHARED);
              return second
                  .granted()
                  .then(yes -> rig.settleLocks())
                  .map(done -> rig.log("releasing"))
                  .then(done -> first.release())
                  .then(done -> second.release())
                  .then(done -> writer.granted())
                  .then(yes -> writer.release())
                  .then(done -> late.granted());
            }),
        page(
            "if-available answers false for a held lock, and for one with a queue",
            "true, false, true, false",
            rig ->
                tryFor(rig, SHARED)
                    .then(done -> tryFor(rig, EXCLUSIVE))
                    .then(done -> tryFor(rig, SHARED))
                    .map(done -> rig.queue("writer", EXCLUSIVE))
                    .then(writer -> tryFor(rig, SHARED))),
        page(
            "a lock is free once its release has resolved, and releasing twice is harmless",
            "held, true, false",
            rig -> {
              Request request = rig.queue("held", EXCLUSIVE);
              return request
                  .granted()
                  .then(yes -> request.release())
                  .then(done -> tryFor(rig, EXCLUSIVE))
                  .then(done -> request.release())
                  .then(done -> tryFor(rig, EXCLUSIVE));
            }),
        page(
            "a request released at once is never granted and leaves nothing",
            "next",
            rig -> {
              rig.queue("withdrawn", EXCLUSIVE).release();
              return rig.queue("next", EXCLUSIVE).granted().then(yes -> rig.settleLocks());
            }),
        page(
            "a steal tells the holder, and goes ahead of the queue",
            "victim, lost, releasing, waiter",
            rig -> {
              Request victim = rig.queue("victim", EXCLUSIVE);
              Request waiter = rig.queue("waiter", EXCLUSIVE);
              return victim
                  .granted()
                  .map(yes -> rig.request(EXCLUSIVE, Policy.STEAL))
                  .then(
                      thief ->
                          thief
                              .granted()
                              .then(yes -> victim.lost())
                              .map(done -> rig.log("lost"))
                              .then(done -> victim.release())
                              .then(done -> rig.settleLocks())
                              .map(done -> rig.log("releasing"))
                              .then(done -> thief.release()))
                  .then(done -> waiter.granted());
            }),
        page(
            "a shared steal and a name that starts with a dash are refused",
            "NotSupportedError, NotSupportedError",
            rig ->
                rig.outcome(rig.request(SHARED, Policy.STEAL).granted())
                    .map(done -> rig.platform.locks().request("-x", EXCLUSIVE, Policy.WAIT))
                    .then(request -> rig.outcome(request.granted()))),
        page(
            "a query lists the holder, then the waiters in order",
            "holder, EXCLUSIVE true, SHARED false, EXCLUSIVE false",
            rig -> {
              Request holder = rig.queue("holder", EXCLUSIVE);
              rig.queue("reader", SHARED);
              rig.queue("writer", EXCLUSIVE);
              return holder
                  .granted()
                  .then(yes -> rig.platform.locks().query())
                  .map(
                      claims -> {
                        for (LockManager.Claim claim : claims) {
                          if (claim.name().equals(rig.name)) {
                            rig.log(claim.mode() + " " + claim.held());
                          }
                        }
                        return null;
                      });
            }));
  }

  private static Promise<Void> tryFor(Rig rig, LockManager.Mode mode) {
    return rig.request(mode, Policy.IF_AVAILABLE).granted().map(rig::log);
  }
}
