package dev.tabbaton.contract;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.LockManager;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The suite's page script. It does what the test tells it, on whichever ports it is given. */
final class Puppet {
  private static final double PATIENCE = 15_000;

  private final Platform page;
  private final Rig rig;
  private final Map<String, LockManager.Request> requests = new HashMap<>();
  private final List<String> done = new ArrayList<>();
  private final List<Object> kept = new ArrayList<>();

  Puppet(Platform page, Rig.Workers workers) {
    this.page = page;
    this.rig = new Rig(page, workers);
    page.lifecycle()
        .listen(
            event -> {
              if (event != Lifecycle.Event.VISIBILITY_CHANGE) {
                rig.log(event);
              }
            });
  }

  Promise<String> call(String command, String argument) {
    Promise<String> answer = new Promise<>();
    Subscription timer = page.clock().after(PATIENCE, () -> answer.resolve("no answer"));
    Promise.attempt(() -> obey(command, argument).<String>map(String::valueOf))
        .listen(answer::resolve, error -> answer.resolve(Rig.nameOf(error)));
    return answer.always(timer::cancel);
  }

  private Promise<?> obey(String command, String argument) {
    return switch (command) {
      case "clause" -> {
        Clause clause = Clause.all().get(Integer.parseInt(argument));
        yield clause.inWorker()
            ? inWorker(command, argument)
            : clause.run(new Rig(page, rig.workers));
      }
      case "hold", "open", "read" -> inWorker(command, argument);
      case "lock" -> request(argument, Policy.WAIT).granted();
      case "try" -> request(argument, Policy.IF_AVAILABLE).granted();
      case "lasting" -> {
        requests.put(argument, page.lastingLocks().request(argument, Mode.EXCLUSIVE, Policy.WAIT));
        yield requests.get(argument).granted();
      }
      case "lost" -> Promise.resolved(requests.get(argument).lost().isSettled());
      case "granted" -> requests.get(argument).granted();
      case "queue" -> {
        LockManager.Request request = request(argument, Policy.WAIT);
        yield rig.settleLocks().map(done -> request.granted().isSettled());
      }
      case "withdraw a writer" -> {
        rig.request(Mode.SHARED, Policy.WAIT);
        LockManager.Request writer = rig.request(Mode.EXCLUSIVE, Policy.WAIT);
        LockManager.Request reader = rig.request(Mode.SHARED, Policy.WAIT);
        yield rig.settleLocks()
            .then(done -> writer.release())
            .then(done -> rig.settleLocks())
            .map(done -> reader.granted().isSettled() ? "reader granted" : "reader waits");
      }
      case "listen" -> keep(rig.hear(keep(page.channels().broadcast(argument)), -1), "listening");
      case "broadcast" -> {
        rig.post(page.channels().broadcast(argument), 1, 2, 3);
        yield Promise.resolved("posted");
      }
      case "put" ->
          page.records()
              .update(
                  List.of(),
                  tx -> {
                    tx.put(argument, page.values().string("stored"));
                    return "stored";
                  });
      case "get" -> page.records().get(argument).map(rig::show);
      case "start everything" -> {
        request(argument, Policy.WAIT).granted().map(yes -> done.add("lock"));
        page.locks().query().map(claims -> done.add("query"));
        page.files().list("").map(names -> done.add("files"));
        page.records().get(argument).map(value -> done.add("records"));
        inWorker("echo", argument).map(ready -> done.add("worker"));
        page.clock().after(0, () -> done.add("timer"));
        page.clock().nextTask(() -> done.add("task"));
        rig.post(page.channels().broadcast(argument), "unseen");
        yield Promise.resolved("started");
      }
      case "done" -> {
        List<String> names =
            new ArrayList<>(
                List.of("files", "lock", "query", "records", "task", "timer", "worker"));
        names.removeIf(name -> !done.contains(name));
        yield Promise.resolved(String.join(" ", names));
      }
      case "time has passed" -> Promise.resolved(page.clock().now() > 0);
      case "uncached" -> keep(page.lifecycle().keepOutOfCache(), "asked");
      case "id" -> Promise.resolved(page.contextId());
      case "visible" -> Promise.resolved(page.lifecycle().isVisible());
      case "ports" -> Promise.resolved((page.locks() != null) + " " + (page.files() != null));
      case "log" -> Promise.resolved(rig.logged());
      default -> throw new IllegalArgumentException("No command " + command);
    };
  }

  private LockManager.Request request(String name, Policy policy) {
    requests.put(name, page.locks().request(name, Mode.EXCLUSIVE, policy));
    return requests.get(name);
  }

  private Promise<String> inWorker(String role, String argument) {
    Promise<String> answer = new Promise<>();
    Worker worker = keep(rig.start(role, argument));
    worker.port().listen((message, port) -> answer.resolve(message.asString()));
    worker.onError(answer::resolve);
    return role.equals("hold") ? answer : answer.always(worker::terminate);
  }

  /** A browser may collect a worker or a channel that nothing refers to. */
  private <T> T keep(T thing) {
    kept.add(thing);
    return thing;
  }

  private Promise<String> keep(Object thing, String answer) {
    keep(thing);
    return Promise.resolved(answer);
  }
}
