package dev.tabbaton.service;

import static dev.tabbaton.emulator.Staging.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import dev.tabbaton.service.Counter.App;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A service has no receipts, so what a failover does to a call depends on its declaration. */
class ServiceFailoverTest {
  @Simulate(seeds = 20)
  void aCaughtCallIsSentAgainOnlyIfItAndThoseAfterItAreIdempotent(Origin origin) {
    App a = Counter.open(origin);
    App b = Counter.open(origin);
    origin.at(Point.FLUSHED).nth(2).run(a.tab()::crash);

    Promise<Object> earlier = b.call("set", 10);
    Promise<Object> unsafe = b.call("increment");
    Promise<Object> later = b.call("get");

    assertThat(failure(origin, earlier, Code.OWNER_LOST).applied()).isEqualTo(Applied.UNKNOWN);
    assertThat(failure(origin, unsafe, Code.OWNER_LOST).applied()).isEqualTo(Applied.UNKNOWN);
    assertThat(origin.await(later)).isEqualTo(11.0);
  }

  @Simulate(seeds = 200)
  void anOwnerThatClosesInGoodOrderLosesAndRepeatsNoCall(Origin origin) {
    App a = Counter.open(origin);
    App b = Counter.open(origin);
    List<Promise<Object>> calls =
        Stream.generate(() -> b.call("slowIncrement", 10)).limit(5).toList();
    origin.runFor(origin.random().nextDouble(50));

    origin.await(a.service().close());

    assertThat(calls.stream().map(origin::await)).containsExactly(1.0, 2.0, 3.0, 4.0, 5.0);
    assertThat(origin.await(b.call("get"))).isEqualTo(5.0);
  }

  @Simulate(seeds = 12)
  void afterItsOwnerGoesAnotherTabIsAnsweredWithinASecondAndHearsEvents(Origin origin) {
    List<Consumer<EmulatedTab>> ways =
        List.of(
            EmulatedTab::close,
            EmulatedTab::crash,
            EmulatedTab::reload,
            EmulatedTab::navigateAway,
            EmulatedTab::killWorkers,
            EmulatedTab::freeze);
    App a = Counter.open(origin);
    App b = Counter.open(origin);
    List<Object> heard = new ArrayList<>();
    b.service().on("changed", count -> heard.add(count.toJava()));
    // Firefox does not announce a freeze.
    int kinds = origin.world().profile() == Profile.CHROMIUM ? 6 : 5;

    ways.get((int) origin.seed() / 2 % kinds).accept(a.tab());

    origin.runUntil(b.call("set", 3)::isSettled, 1_000);
    assertThat(heard).containsExactly(3.0);
  }

  @Simulate(seeds = 10, profiles = Profile.CHROMIUM)
  void aTabThatSleepsWithACallInFlightDoesNotRepeatIt(Origin origin) {
    App a = Counter.open(origin);
    App b = Counter.open(origin);
    Promise<Object> call = b.call("slowIncrement", 200);
    origin.runFor(100);

    b.tab().freeze();
    assertThat(origin.await(a.call("get"))).isEqualTo(1.0);
    b.tab().resume();

    assertThat(failure(origin, call, Code.OWNER_LOST).applied()).isEqualTo(Applied.UNKNOWN);
    assertThat(origin.await(b.call("get"))).isEqualTo(1.0);
  }

  @Simulate(seeds = 40)
  void aCallThatCrashesOrHangsTwoWorkersIsGivenUpAndNoOther(Origin origin) {
    App a = Counter.open(origin);
    App b = Counter.open(origin);
    Wait wait = Wait.upTo(60_000);
    Value none = b.tab().platform().values().list();

    Promise<Value> before = b.service().call("get", none, wait);
    Promise<Value> poison = b.service().call(origin.seed() % 4 < 2 ? "crash" : "spin", none, wait);
    Promise<Value> after = b.service().call("get", none, wait);

    failure(origin, poison, Code.WORKER_FAILED);
    assertThat(Stream.of(before, after).map(call -> origin.await(call).asInt())).containsOnly(0);
    assertThat(origin.await(a.call("set", 1))).isEqualTo(1.0);
  }

  @Simulate(seeds = 20)
  void aHigherVersionTakesOverAndLowerOnesAreOutdatedEvenAfterItHasGone(Origin origin) {
    App old = Counter.open(origin);
    App caller = Counter.start(origin, options -> ServiceOptions.CALLER);
    origin.await(old.call("set", 4));

    App next = Counter.start(origin, options -> options.withVersion(2));

    assertThat(origin.await(next.call("increment"))).isEqualTo(5.0);
    assertThat(next.service().status()).isEqualTo(Status.OWNER);
    failure(origin, old.call("get"), Code.OUTDATED);
    failure(origin, Counter.start(origin, o -> o.withVersion(1)).call("get"), Code.OUTDATED);
    assertThat(origin.await(caller.call("get"))).isEqualTo(5.0);

    next.tab().close();
    App late = Counter.start(origin, options -> options.withVersion(1));
    failure(origin, late.call("set", 0), Code.OUTDATED);
    assertThat(late.service().status()).isEqualTo(Status.OUTDATED);
    assertThat(origin.await(Counter.start(origin, o -> o.withVersion(2)).call("get")))
        .isEqualTo(5.0);
  }

  @Simulate(seeds = 4)
  void aWorkerFromAnotherReleaseThanItsPageIsNamedAsSuch(Origin origin) {
    Platform page = origin.open().platform();
    Worker.Factory newer =
        Origin.worker(
            page, worker -> worker.parent().post(worker.values().of(List.of("tab-baton", 3, 4))));
    Service service = Service.connect(page, "counter", ServiceOptions.owning(newer));
    assertThat(failure(origin, service.ready(), Code.WORKER_FAILED))
        .hasMessageContaining("another release");
  }

  @Simulate(seeds = 10)
  void clearedSiteDataEndsEveryConnection(Origin origin) {
    List<App> apps = List.of(Counter.open(origin), Counter.open(origin));
    origin.world().clearStorage();
    origin.runFor(1_000);

    failure(origin, apps.get(0).call("increment"), Code.STORAGE_CLEARED);
    origin.runFor(100);
    failure(origin, apps.get(1).call("increment"), Code.STORAGE_CLEARED);
    origin.assertNoLeaks();
    assertThat(origin.await(Counter.open(origin).call("get"))).isEqualTo(0.0);
  }
}
