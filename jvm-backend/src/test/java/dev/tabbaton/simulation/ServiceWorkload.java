package dev.tabbaton.simulation;

import static dev.tabbaton.simulation.Referee.require;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Worker;
import dev.tabbaton.service.Service;
import dev.tabbaton.service.ServiceDefinition;
import dev.tabbaton.service.ServiceOptions;
import dev.tabbaton.simulation.History.Operation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A service that keeps a log in its file, with methods that are idempotent and one that is not. */
final class ServiceWorkload extends Workload<ServiceWorkload.Tab> {
  private final History history;
  private final boolean mayRest;
  private Log newest;

  ServiceWorkload(Referee referee) {
    super(referee);
    this.history = new History(referee, true);
    this.mayRest = random.nextBoolean();
  }

  @Override
  Tab actorFor(Platform page) {
    return new Tab(page);
  }

  @Override
  void check() {
    long owners = live().stream().filter(tab -> tab.service.status() == Status.OWNER).count();
    require(owners == 1, "A quiet service does not have exactly one owner.", owners);
    history.check(entries(referee.origin.disk().file("tab-baton-services/log/log").contents()));
  }

  private static List<Integer> entries(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return IntStream.range(0, bytes.length / 4).mapToObj(i -> buffer.getInt(i * 4)).toList();
  }

  private void serve(Platform worker) {
    new ServiceDefinition(
            List.of("log", "spare"),
            List.of("read", "appendIfAbsent"),
            context -> Promise.resolved(new Log(worker, context.file("log"))),
            mayRest)
        .serve(worker);
  }

  /** The service itself. Each entry is four bytes. */
  private final class Log implements ServiceDefinition.Api {
    private final Platform worker;
    private final OwnedFile file;
    private final List<Integer> log;
    private boolean busy;

    private final double openedAt = referee.origin.now();

    Log(Platform worker, OwnedFile file) {
      this.worker = worker;
      this.file = file;
      newest = this;
      file.flush();
      byte[] bytes = new byte[(int) file.size()];
      file.read(bytes, 0, bytes.length, 0);
      log = new ArrayList<>(entries(bytes));
    }

    @Override
    public ServiceDefinition.Method method(String name) {
      return arguments -> {
        require(!busy, "A service ran two methods at once.");
        busy = true;
        return (random.nextInt(4) == 0 ? referee.pause(worker, 300) : Promise.done())
            .always(() -> busy = false)
            .map(paused -> run(name, arguments.at(0).asInt()));
      };
    }

    private List<Long> run(String name, int call) {
      // An owner from before a clearing has other files, and no answer of its leaves.
      boolean cleared = referee.origin.world().clearedAt() >= openedAt;
      require(newest == this || cleared, "A service has two owners.", Origin.contextOf(worker));
      if (name.equals("appendIfAbsent") && log.contains(call)) {
        referee.count("an idempotent call runs again");
        return List.of(log.indexOf(call) + 1L, 0L);
      } else if (!name.equals("read")) {
        file.write(ByteBuffer.allocate(4).putInt(call).array(), 0, 4, log.size() * 4L);
        file.flush();
        log.add(call);
      }
      return List.of((long) log.size(), History.digest(log, log.size()));
    }
  }

  final class Tab implements Actor {
    private final Platform page;
    private Service service;

    Tab(Platform page) {
      this.page = page;
      connect();
    }

    private void connect() {
      Worker.Factory workers = Origin.worker(page, ServiceWorkload.this::serve);
      service = Service.connect(page, "log", ServiceOptions.owning(workers));
    }

    @Override
    public void act() {
      if (random.nextInt(100) == 0) {
        referee.mayLoseOwner = true;
        service.close();
      }
      String method = List.of("read", "append", "appendIfAbsent").get(random.nextInt(3));
      call(method, referee.pickWait(page));
    }

    @Override
    public Promise<?> probe() {
      return call("appendIfAbsent", Wait.upTo(Simulation.QUIET));
    }

    @Override
    public Promise<Void> close() {
      return service.close();
    }

    private Promise<?> call(String method, Wait wait) {
      if (service.status().isFinal()) {
        service.close();
        connect();
      }
      Call call = referee.begin(page, method, wait.timeout());
      Operation operation = history.add(call, service, method.equals("read") ? 0 : 1);
      Promise<Long> outcome =
          service
              .call(method, page.values().list().add(call.number), wait)
              .map(
                  result -> {
                    operation.length = result.at(0).asLong();
                    operation.digest = result.at(1).asLong();
                    return operation.digest;
                  })
              .always(() -> referee.checkDeadline(call));
      return referee.follow(
          call,
          outcome,
          c ->
              referee.excusesLostOwner(c)
                  || referee.excusesRemote(c)
                  || (c.code() == Code.STORAGE_UNAVAILABLE && referee.ioErrors() > 0));
    }
  }
}
