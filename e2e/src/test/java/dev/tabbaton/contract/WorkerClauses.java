package dev.tabbaton.contract;

import static dev.tabbaton.contract.Clause.page;
import static dev.tabbaton.platform.LockManager.Mode.EXCLUSIVE;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Worker;
import java.util.List;

final class WorkerClauses {
  private WorkerClauses() {}

  static List<Clause> all() {
    return List.of(
        page(
            "what is posted to a starting worker waits for it, in order",
            "ready, 1, 2",
            rig -> {
              Worker worker = rig.start("echo", "");
              rig.post(worker.port(), 1, 2);
              return rig.hear(worker.port(), 3).always(worker::terminate);
            }),
        page(
            "a worker is no page, and has a context id of its own",
            "false false",
            rig -> ask(rig, "describe", rig.platform.contextId())),
        page(
            "a port can be handed to a worker",
            "through",
            rig -> {
              Worker worker = rig.start("echo", "");
              Channels.Pipe pipe = rig.platform.channels().pipe();
              worker.port().post(rig.values.nothing(), pipe.far());
              rig.post(pipe.near(), "through");
              return rig.hear(pipe.near(), 1).always(worker::terminate);
            }),
        page(
            "nothing is heard from a terminated worker",
            "ready",
            rig -> {
              Worker worker = rig.start("echo", "");
              rig.post(worker.port(), 1, 2, 3);
              return rig.hear(worker.port(), 1).always(worker::terminate).then(d -> rig.sleep(50));
            }),
        page(
            "a terminated worker frees its lock and its file, which keeps unflushed writes",
            "holding, NoModificationAllowedError, terminating, granted, unflushed",
            rig -> {
              Worker holder = rig.start("hold", rig.name);
              return rig.hear(holder.port(), 1)
                  .map(done -> rig.queue("granted", EXCLUSIVE))
                  .then(
                      waiter ->
                          ask(rig, "open", rig.name)
                              .map(done -> rig.log("terminating"))
                              .always(holder::terminate)
                              .then(done -> waiter.granted()))
                  .then(yes -> ask(rig, "read", rig.name));
            }),
        page(
            "a worker that closes its parent port ends, after its last message",
            "last words, granted",
            rig ->
                rig.hear(rig.start("quit", rig.name).port(), 1)
                    .then(done -> rig.queue("granted", EXCLUSIVE).granted())),
        page(
            "a missing script is an error",
            "true",
            rig -> errorOf(rig.workers.missing()).map(text -> rig.log(!text.isEmpty()))),
        page(
            "a script that throws is an error that carries its message",
            "true",
            rig ->
                errorOf(rig.workers.throwing())
                    .map(text -> rig.log(text.contains("broken at start")))));
  }

  private static Promise<Void> ask(Rig rig, String role, String argument) {
    Worker worker = rig.start(role, argument);
    return rig.hear(worker.port(), 1).always(worker::terminate);
  }

  private static Promise<String> errorOf(Worker.Factory factory) {
    Promise<String> error = new Promise<>();
    Worker worker = factory.start();
    worker.onError(error::resolve);
    return error.always(worker::terminate);
  }
}
