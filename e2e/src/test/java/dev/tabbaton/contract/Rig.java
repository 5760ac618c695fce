package dev.tabbaton.contract;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;

/** What a clause works with: the ports, names of its own, and its log. */
final class Rig {
  /** A page's three kinds of worker: the suite's own, a missing script, and one that throws. */
  record Workers(Worker.Factory suite, Worker.Factory missing, Worker.Factory throwing) {}

  final Platform platform;
  final Values values;
  final Workers workers;
  final String name;
  private final List<String> log = new ArrayList<>();

  Rig(Platform platform, Workers workers) {
    this.platform = platform;
    this.values = platform.values();
    this.workers = workers;
    this.name = platform.randomId();
  }

  Void log(Object entry) {
    log.add(String.valueOf(entry));
    return null;
  }

  String logged() {
    return String.join(", ", log);
  }

  Request request(Mode mode, Policy policy) {
    return platform.locks().request(name, mode, policy);
  }

  /** Logs {@code label} when the request is granted. */
  Request queue(String label, Mode mode) {
    Request request = request(mode, Policy.WAIT);
    request.granted().map(yes -> log(label));
    return request;
  }

  /** A query's round trip, after which every earlier request has had any answer that it will. */
  Promise<Void> settleLocks() {
    return platform.locks().query().then(claims -> sleep(20));
  }

  Promise<Void> sleep(double milliseconds) {
    Promise<Void> slept = new Promise<>();
    platform.clock().after(milliseconds, () -> slept.resolve(null));
    return slept;
  }

  /** Logs the name of the error, or "ok". */
  Promise<Void> outcome(Promise<?> work) {
    return work.map(value -> log("ok")).recover(error -> Promise.resolved(log(nameOf(error))));
  }

  Promise<Void> outcome(Runnable work) {
    return outcome(
        Promise.attempt(
            () -> {
              work.run();
              return Promise.done();
            }));
  }

  /** Logs the next {@code count} messages. */
  Promise<Void> hear(Port port, int count) {
    Promise<Void> heard = new Promise<>();
    int[] left = {count};
    port.listen(
        (message, transferred) -> {
          log(show(message));
          if (--left[0] == 0) {
            heard.resolve(null);
          }
        });
    return heard;
  }

  void post(Port port, Object... messages) {
    for (Object message : messages) {
      port.post(values.of(message));
    }
  }

  /** Starts a worker that plays one of {@link Roles}. */
  Worker start(String role, String argument) {
    Worker worker = workers.suite().start();
    post(worker.port(), List.of(role, argument));
    return worker;
  }

  /** Opens a file once its ghost handle has gone. Any other error is passed on. */
  Promise<SyncFile> openWhenFree(String path) {
    return platform
        .files()
        .open(path)
        .recover(
            error ->
                PlatformException.is(error, PlatformException.NO_MODIFICATION_ALLOWED)
                    ? sleep(10).then(slept -> openWhenFree(path))
                    : Promise.rejected(error));
  }

  int write(SyncFile file, String text, long at) {
    byte[] bytes = values.encode(text);
    return file.write(bytes, 0, bytes.length, at);
  }

  /** Zero bytes show as underscores. */
  String text(byte[] bytes) {
    return values.decode(bytes, 0, bytes.length).replace('\0', '_');
  }

  String contents(SyncFile file) {
    byte[] bytes = new byte[(int) file.size()];
    file.read(bytes, 0, bytes.length, 0);
    return text(bytes);
  }

  String show(Value value) {
    List<String> parts = new ArrayList<>();
    switch (value.kind()) {
      case LIST -> {
        for (int i = 0; i < value.size(); i++) {
          parts.add(show(value.at(i)));
        }
        return "[" + String.join(" ", parts) + "]";
      }
      case OBJECT -> {
        value.keys().forEach(key -> parts.add(key + ":" + show(value.get(key))));
        return "{" + String.join(" ", parts) + "}";
      }
      default -> {
        return switch (value.kind()) {
          case NUMBER -> "" + value.asInt();
          case BIGINT -> value.asLong() + "n";
          case BYTES -> "<" + text(value.asBytes()) + ">";
          default -> String.valueOf(value.toJava());
        };
      }
    }
  }

  static String nameOf(Throwable error) {
    return error instanceof PlatformException thrown ? thrown.name() : error.getMessage();
  }
}
