package dev.tabbaton.service;

import static dev.tabbaton.emulator.Staging.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Census;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.service.Counter.App;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Calls, errors and events while one owner serves. */
class ServiceCallsTest {
  @Simulate(seeds = 10)
  void methodsRunOneAtATimeAndEveryTabHearsTheEventsInOrder(Origin origin) {
    List<App> apps = List.of(Counter.open(origin), Counter.open(origin), Counter.open(origin));
    List<List<Object>> heard = new ArrayList<>();
    RuntimeException thrown = new RuntimeException("a bug in a listener");
    for (App app : apps) {
      List<Object> events = new ArrayList<>();
      heard.add(events);
      app.service()
          .on(
              "changed",
              count -> {
                throw thrown;
              });
      app.service().on("changed", count -> events.add(count.toJava()));
      app.service().on("other", events::add);
    }

    List<Promise<Object>> calls = apps.stream().map(app -> app.call("slowIncrement", 50)).toList();

    assertThat(calls.stream().map(origin::await)).containsExactlyInAnyOrder(1.0, 2.0, 3.0);
    origin.runFor(100);
    assertThat(heard).containsOnly(List.of(1.0, 2.0, 3.0));
    assertThat(origin.reported()).hasSize(9).containsOnly(thrown);
  }

  @Simulate(seeds = 4)
  void anErrorKeepsItsNameMessageAndCause(Origin origin) {
    for (App app : List.of(Counter.open(origin), Counter.open(origin))) {
      Thrown error = (Thrown) origin.awaitError(app.call("throw"));

      assertThat(error).hasMessage("outer");
      Map<String, String> cause = Map.of("name", "ArithmeticException", "message", "inner");
      assertThat(error.value().toJava())
          .isEqualTo(Map.of("name", "IllegalStateException", "message", "outer", "cause", cause));
    }
  }

  @Simulate(seeds = 4)
  void whatCannotBeClonedOrCalledFailsAloneInOwnerAndFollower(Origin origin) {
    for (App app : List.of(Counter.open(origin), Counter.open(origin))) {
      Promise<Object> before = app.call("echo", "before");
      Promise<Object> argument = app.call("echo", Origin.uncloneable());
      Promise<Object> javaArgument = app.call("echo", new Thread());
      Promise<Object> result = app.call("uncloneable");
      Promise<Object> error = app.call("throwUncloneable");
      Promise<Object> unknown = app.call("nope");
      Promise<Object> after = app.call("echo", "after");

      assertThat(failure(origin, argument, Code.MISUSE))
          .hasMessageContaining("An argument of echo");
      assertThat(failure(origin, javaArgument, Code.MISUSE).applied()).isEqualTo(Applied.NO);
      assertThat(failure(origin, result, Code.MISUSE)).hasMessageContaining("The result of");
      assertThat(failure(origin, error, Code.MISUSE)).hasMessageContaining("The error of");
      assertThat(failure(origin, unknown, Code.MISUSE)).hasMessageContaining("no method \"nope\"");
      assertThat(Stream.of(before, after).map(origin::await)).containsExactly("before", "after");
    }
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(seeds = 4)
  void aCallThatTimesOutBehindASlowMethodNamesItAndNeverRuns(Origin origin) {
    App a = Counter.open(origin);
    App b = Counter.start(origin, options -> options.withTimeout(1_000));
    origin.await(b.service().ready());
    Promise<Object> slow = a.call("slowIncrement", 20_000);
    origin.runFor(100);

    BatonException error = failure(origin, b.call("increment"), Code.TIMEOUT);

    assertThat(error).hasMessageContaining("the method slowIncrement of");
    assertThat(error.applied()).isEqualTo(Applied.NO);
    assertThat(origin.await(slow)).isEqualTo(1.0);
    assertThat(origin.await(b.call("get"))).isEqualTo(1.0);
  }

  @Simulate(seeds = 4)
  void aWritePastTheQuotaThrowsAndTheServiceCarriesOn(Origin origin) {
    App a = Counter.open(origin);
    origin.await(a.call("set", 7));
    origin.disk().setQuota(origin.disk().usage() + 100);
    failure(origin, a.call("fill"), Code.QUOTA);
    assertThat(origin.await(a.call("get"))).isEqualTo(7.0);
  }

  @Simulate(seeds = 6)
  void anOpenThatThrowsFailsEveryWaitingTabWithItsMessage(Origin origin) {
    ServiceDefinition broken =
        new ServiceDefinition(
            List.of(), List.of(), context -> Promise.rejected(new RuntimeException("bad header")));
    List<Service> services = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Platform page = origin.open().platform();
      ServiceOptions options = ServiceOptions.owning(Origin.worker(page, broken::serve));
      services.add(Service.connect(page, "broken", options));
    }
    for (Service service : services) {
      assertThat(failure(origin, service.ready(), Code.WORKER_FAILED))
          .hasMessageContaining("bad header");
    }
    origin.assertNoLeaks();
  }

  @Simulate(seeds = 1)
  void connectingAndClosingAThousandTimesLeavesNothingBehind(Origin origin) {
    origin.trace().setOn(false);
    Platform page = origin.open().platform();
    for (int i = 0; i < 1_000; i++) {
      Service service = Service.connect(page, "counter", Counter.options(page));
      for (int calls = i % 5; calls > 0; calls--) {
        origin.await(service.call("get"));
      }
      origin.await(service.close());
    }
    origin.runFor(100);
    assertThat(origin.census()).isEqualTo(Census.NOTHING);
  }
}
