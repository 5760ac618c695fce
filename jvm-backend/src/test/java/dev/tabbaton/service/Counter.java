package dev.tabbaton.service;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Thrown;
import java.util.List;
import java.util.function.UnaryOperator;

/** A service that keeps one byte in its file, with methods that misbehave in every way. */
final class Counter {
  private final Platform worker;
  private final ServiceDefinition.Context context;
  private final OwnedFile file;

  private Counter(Platform worker, ServiceDefinition.Context context) {
    this.worker = worker;
    this.context = context;
    file = context.file("count");
  }

  /** A tab that is connected to it. */
  record App(EmulatedTab tab, Service service) {
    Promise<Object> call(String method, Object... arguments) {
      return service.call(method, arguments);
    }
  }

  static ServiceOptions options(Platform page) {
    return options(page, false);
  }

  static ServiceOptions options(Platform page, boolean mayRest) {
    List<String> idempotent = List.of("get", "set", "crash", "spin");
    return ServiceOptions.owning(
        Origin.worker(
            page,
            worker ->
                new ServiceDefinition(
                        List.of("count"),
                        idempotent,
                        context -> Promise.resolved(new Counter(worker, context)::method),
                        mayRest)
                    .serve(worker)));
  }

  static App start(Origin origin, UnaryOperator<ServiceOptions> change) {
    EmulatedTab tab = origin.open();
    Platform page = tab.platform();
    return new App(tab, Service.connect(page, "counter", change.apply(options(page))));
  }

  /** The first is the owner and the second the standby. */
  static App open(Origin origin) {
    App app = start(origin, options -> options);
    origin.await(app.service.ready());
    origin.runFor(100);
    return app;
  }

  private ServiceDefinition.Method method(String name) {
    return switch (name) {
      case "get" -> arguments -> Promise.resolved(get());
      case "set" -> arguments -> Promise.resolved(set(arguments.at(0).asInt()));
      case "increment" -> arguments -> Promise.resolved(set(get() + 1));
      case "slowIncrement" -> arguments -> slowIncrement(arguments.at(0).asNumber());
      case "echo" -> arguments -> Promise.resolved(arguments.at(0));
      case "uncloneable" -> arguments -> Promise.resolved(Origin.uncloneable());
      case "throwUncloneable" ->
          arguments -> Promise.rejected(new Thrown(Origin.uncloneable(), "odd"));
      case "throw" ->
          arguments -> {
            throw new IllegalStateException("outer", new ArithmeticException("inner"));
          };
      case "fill" -> arguments -> Promise.resolved(file.write(new byte[9999], 0, 9999, 1));
      case "crash" ->
          arguments -> {
            Origin.contextOf(worker).crash();
            return new Promise<>();
          };
      case "spin" ->
          arguments -> {
            Origin.contextOf(worker).spin();
            return new Promise<>();
          };
      default -> null;
    };
  }

  private int get() {
    byte[] count = {0};
    file.read(count, 0, 1, 0);
    return count[0];
  }

  private int set(int count) {
    file.write(new byte[] {(byte) count}, 0, 1, 0);
    file.flush();
    context.emit("changed", count);
    return count;
  }

  private Promise<Integer> slowIncrement(double delay) {
    int before = get();
    Promise<Integer> result = new Promise<>();
    worker.clock().after(delay, () -> result.resolve(set(before + 1)));
    return result;
  }
}
