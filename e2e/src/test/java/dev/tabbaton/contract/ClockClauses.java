package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;
import static dev.tabbaton.contract.Clause.worker;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Clock;
import java.util.List;

final class ClockClauses {
  private ClockClauses() {}

  static List<Clause> all() {
    String timers = "first, second, true";
    String tasks = "now, microtask, nested, task 1, its microtask, task 2";
    return List.of(
        page("a page's timers fire in order and can be cancelled", timers, ClockClauses::timers),
        worker("a worker's timers do the same", timers, ClockClauses::timers),
        page("a page's microtasks all run before its next task", tasks, ClockClauses::tasks),
        worker("a worker's microtasks do the same", tasks, ClockClauses::tasks),
        page(
            "ids are fresh and plain, and the context's stays the same",
            "false, true, true",
            rig -> {
              rig.log(rig.name.equals(rig.platform.randomId()));
              boolean plain = true;
              for (char c : rig.name.toCharArray()) {
                plain &= (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
              }
              rig.log(plain);
              String id = rig.platform.contextId();
              return rig.sleep(1).map(done -> rig.log(id.equals(rig.platform.contextId())));
            }));
  }

  private static Promise<?> timers(Rig rig) {
    Clock clock = rig.platform.clock();
    double start = clock.now();
    Subscription never = clock.after(Double.POSITIVE_INFINITY, () -> rig.log("infinite"));
    Subscription distant = clock.after(5e9, () -> rig.log("past 32 bits"));
    clock.after(10, () -> rig.log("first"));
    clock.after(10, () -> rig.log("second"));
    clock.after(5, () -> rig.log("cancelled")).cancel();
    // Browsers round their clocks, by up to a millisecond at each end.
    return rig.sleep(40)
        .map(done -> rig.log(clock.now() - start >= 38))
        .always(never::cancel)
        .always(distant::cancel);
  }

  private static Promise<?> tasks(Rig rig) {
    Clock clock = rig.platform.clock();
    Promise<Void> end = new Promise<>();
    clock.nextTask(
        () -> {
          rig.log("task 1");
          clock.microtask(() -> rig.log("its microtask"));
        });
    clock.nextTask(() -> end.resolve(rig.log("task 2")));
    clock.microtask(
        () -> {
          rig.log("microtask");
          clock.microtask(() -> rig.log("nested"));
        });
    rig.log("now");
    return end;
  }
}
