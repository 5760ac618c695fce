package dev.tabbaton.contract;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Port;

/** The suite's worker script. Its first message names its role. */
final class Roles {
  private Roles() {}

  static void serve(Platform worker) {
    Rig rig = new Rig(worker, null);
    Port parent = worker.parent();
    boolean[] echoing = {false};
    parent.listen(
        (message, transferred) -> {
          if (transferred != null) {
            transferred.listen((next, none) -> transferred.post(next));
          } else if (echoing[0]) {
            parent.post(message);
          } else {
            echoing[0] = true;
            play(rig, message.at(0).asString(), message.at(1).asString())
                .listen(answer -> rig.post(parent, answer), e -> rig.post(parent, Rig.nameOf(e)));
          }
        });
  }

  private static Promise<String> play(Rig rig, String role, String argument) {
    Platform worker = rig.platform;
    return switch (role) {
      case "clause" -> Clause.all().get(Integer.parseInt(argument)).run(rig);
      case "open" -> worker.files().open(argument).map(file -> "opened");
      case "read" -> rig.openWhenFree(argument).map(rig::contents);
      case "hold" ->
          worker
              .locks()
              .request(argument, Mode.EXCLUSIVE, Policy.WAIT)
              .granted()
              .then(yes -> worker.files().open(argument))
              .map(file -> rig.write(file, "unflushed", 0))
              .map(written -> "holding");
      case "quit" ->
          worker
              .locks()
              .request(argument, Mode.EXCLUSIVE, Policy.WAIT)
              .granted()
              .map(
                  yes -> {
                    rig.post(worker.parent(), "last words");
                    worker.parent().close();
                    return "never sent";
                  });
      case "describe" ->
          Promise.resolved(worker.isPage() + " " + worker.contextId().equals(argument));
      default -> Promise.resolved("ready");
    };
  }
}
