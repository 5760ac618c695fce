package dev.tabbaton.contract;

import dev.tabbaton.async.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One thing that every implementation of the ports must do. Clauses are compiled by TeaVM too, so
 * they use no assertion library: each writes a log, which must equal {@code expected}.
 */
record Clause(String name, boolean inWorker, String expected, Function<Rig, Promise<?>> body) {
  static Clause page(String name, String expected, Function<Rig, Promise<?>> body) {
    return new Clause(name, false, expected, body);
  }

  static Clause worker(String name, String expected, Function<Rig, Promise<?>> body) {
    return new Clause(name, true, expected, body);
  }

  static List<Clause> all() {
    List<Clause> all = new ArrayList<>(LockClauses.all());
    all.addAll(FileClauses.all());
    all.addAll(MessageClauses.all());
    all.addAll(WorkerClauses.all());
    all.addAll(RecordClauses.all());
    all.addAll(ClockClauses.all());
    return all;
  }

  Promise<String> run(Rig rig) {
    return Promise.attempt(() -> body.apply(rig).toVoid())
        .recover(error -> Promise.resolved(rig.log("failed with " + error)))
        .map(done -> rig.logged());
  }
}
