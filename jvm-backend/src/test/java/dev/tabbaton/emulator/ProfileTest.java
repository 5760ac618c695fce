package dev.tabbaton.emulator;

import static dev.tabbaton.emulator.model.Profile.CHROMIUM;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.LockTable;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import dev.tabbaton.platform.LockManager.Request;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What browsers were measured to do, where the contract suite cannot stage it. */
class ProfileTest {
  private static boolean isChromium(Origin origin) {
    return origin.world().profile() == CHROMIUM;
  }

  private static Request request(EmulatedTab tab) {
    return tab.platform().locks().request("x", Mode.EXCLUSIVE, Policy.WAIT);
  }

  private static Platform startWorker(Origin origin, EmulatedTab tab) {
    Promise<Platform> started = new Promise<>();
    Origin.worker(tab.platform(), started::resolve).start();
    return origin.await(started);
  }

  private static double timeOf(Origin origin, Platform platform, double delay) {
    double start = origin.now();
    Promise<Void> fired = new Promise<>();
    platform.clock().after(delay, () -> fired.resolve(null));
    origin.await(fired);
    return origin.now() - start;
  }

  @Simulate(seeds = 20)
  void aHiddenPageGetsOneTickASecondThenOneAMinuteAndItsWorkerIsNotThrottled(Origin origin) {
    EmulatedTab tab = origin.open();
    Platform worker = startWorker(origin, tab);
    tab.hide();
    timeOf(origin, tab.platform(), 1);
    assertThat(timeOf(origin, tab.platform(), 1)).isBetween(999.0, 1001.0);
    assertThat(timeOf(origin, worker, 1)).isLessThan(2);
    origin.runFor(300_000);
    timeOf(origin, tab.platform(), 1);
    assertThat(Math.round(timeOf(origin, tab.platform(), 1)))
        .isEqualTo(isChromium(origin) ? 60_000 : 1000);
    tab.show();
    assertThat(timeOf(origin, tab.platform(), 1)).isLessThan(2);
  }

  @Simulate(seeds = 20)
  void aFrozenWaiterIsGrantedTheLockAndHearsWhenItResumes(Origin origin) {
    Request first = request(origin.open());
    EmulatedTab frozen = origin.open();
    Request second = request(frozen);
    Request third = request(origin.open());
    frozen.freeze();
    first.release();
    origin.runFor(60_000);
    assertThat(second.granted().isSettled() || third.granted().isSettled()).isFalse();
    frozen.resume();
    assertThat(origin.await(second.granted())).isTrue();
  }

  @Simulate(seeds = 20, profiles = CHROMIUM)
  void evictingACachedHolderStallsTheQueueUntilItsFirstWaiterWithdraws(Origin origin) {
    EmulatedTab holder = origin.open();
    origin.await(request(holder).granted());
    Request first = request(origin.open());
    origin.runFor(100);
    holder.navigateAway();
    origin.runFor(48_000);
    assertThat(holder.isCached()).isTrue();
    Request second = request(origin.open());
    origin.runFor(48_000);
    assertThat(holder.isCached()).isFalse();
    assertThat(origin.world().locks().claims()).hasSize(2).noneMatch(LockTable.Claim::isHeld);
    first.release();
    assertThat(origin.await(second.granted())).isTrue();
  }

  @Simulate(seeds = 20)
  void aBusyWorkerOutlivesItsTabByTwoSecondsOnlyInChromium(Origin origin) {
    EmulatedTab tab = origin.open();
    origin.await(startWorker(origin, tab).files().open("f"));
    tab.spinWorkers();
    double start = origin.now();
    tab.close();
    origin.runUntil(() -> origin.disk().handles().isEmpty());
    assertThat(origin.now() - start - (isChromium(origin) ? 2000 : 0)).isBetween(0.0, 70.0);
  }

  @Simulate(seeds = 2)
  void atTheQuotaChromiumThrowsAndFirefoxWritesNothing(Origin origin) {
    SyncFile file = origin.await(startWorker(origin, origin.open()).files().open("f"));
    origin.disk().setQuota(10);
    assertThat(file.write(new byte[10], 0, 10, 0)).isEqualTo(10);
    if (isChromium(origin)) {
      assertThatThrownBy(() -> file.write(new byte[1], 0, 1, 10))
          .matches(error -> PlatformException.is(error, "QuotaExceededError"));
    } else {
      assertThat(file.write(new byte[1], 0, 1, 10)).isZero();
    }
    String name = isChromium(origin) ? "QuotaExceededError" : "NS_ERROR_FILE_NO_DEVICE_SPACE";
    assertThatThrownBy(() -> file.truncate(11)).matches(error -> PlatformException.is(error, name));
  }

  @Simulate(seeds = 2)
  void afterAClearingChromiumWritesIntoADeletedFileAndFirefoxThrows(Origin origin) {
    SyncFile file = origin.await(startWorker(origin, origin.open()).files().open("f"));
    origin.world().clearStorage();
    Throwable thrown = catchThrowable(() -> file.write(new byte[1], 0, 1, 0));
    assertThat(thrown == null).isEqualTo(isChromium(origin));
    assertThat(origin.disk().file("f")).isNull();
  }

  /** What {@code experiment} gives over many seeds. */
  private static Set<Object> outcomes(Profile profile, Function<Origin, Object> experiment) {
    return IntStream.range(0, 300)
        .mapToObj(seed -> experiment.apply(new Origin(seed, profile)))
        .collect(Collectors.toSet());
  }

  @Test
  void aGrantCanFallAnywhereAmongTheReleasersMessagesWhichKeepTheirOrder() {
    Set<Object> orders =
        outcomes(
            CHROMIUM,
            origin -> {
              EmulatedTab holder = origin.open();
              EmulatedTab waiter = origin.open();
              StringBuilder order = new StringBuilder();
              Request held = request(holder);
              request(waiter).granted().map(yes -> order.append("G"));
              waiter.platform().channels().broadcast("c").listen((m, p) -> order.append(m.asInt()));
              origin.runFor(100);
              Port channel = holder.platform().channels().broadcast("c");
              channel.post(holder.platform().values().number(1));
              channel.post(holder.platform().values().number(2));
              held.release();
              origin.runFor(100);
              return order.toString();
            });
    assertThat(orders).containsExactlyInAnyOrder("G12", "1G2", "12G");
  }

  @Test
  void onlyFirefoxLosesWhatIsSentFromPagehide() {
    Function<Origin, Object> arrives =
        origin -> {
          List<Value> heard = new ArrayList<>();
          origin.open(page -> page.channels().broadcast("c").listen((m, p) -> heard.add(m)));
          EmulatedTab tab = origin.open();
          Port channel = tab.platform().channels().broadcast("c");
          tab.platform().lifecycle().listen(e -> channel.post(tab.platform().values().nothing()));
          tab.close();
          origin.runFor(100);
          return !heard.isEmpty();
        };
    assertThat(outcomes(CHROMIUM, arrives)).containsExactly(true);
    assertThat(outcomes(Profile.FIREFOX, arrives)).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void aPowerLossKeepsDropsOrTearsAnUnflushedWriteAndSparesAFlushedOne() {
    Set<Object> sectors =
        outcomes(
            CHROMIUM,
            origin -> {
              SyncFile file = origin.await(startWorker(origin, origin.open()).files().open("f"));
              file.write("o".repeat(1024).getBytes(UTF_8), 0, 1024, 0);
              file.flush();
              file.write("n".repeat(1024).getBytes(UTF_8), 0, 1024, 0);
              origin.world().powerLoss();
              return new String(origin.disk().file("f").contents(), UTF_8)
                  .replaceAll("(.)\\1{511}", "$1");
            });
    assertThat(sectors).containsExactlyInAnyOrder("oo", "nn", "on", "no");
  }

  @Simulate(seeds = 20, profiles = Profile.WEBKIT)
  void webKitStopsAHiddenTabWithItsLocksUnlessItIsShownInTime(Origin origin) {
    EmulatedTab left = origin.open();
    EmulatedTab glanced = origin.open();
    origin.await(request(left).granted());
    left.hide();
    glanced.hide();
    origin.runFor(1_400);
    assertThat(left.isActive()).isTrue();
    glanced.show();

    origin.runFor(240_000);

    assertThat(List.of(left.isActive(), glanced.isActive())).containsExactly(false, true);
    assertThat(origin.world().locks().claims()).hasSize(1);
  }

  @Simulate(seeds = 10, profiles = Profile.WEBKIT)
  void webKitCachesAnyPageAndFreesItsLockButNotItsWorkers(Origin origin) {
    EmulatedTab tab = origin.open();
    Request own = request(tab);
    origin.await(
        startWorker(origin, tab).locks().request("y", Mode.EXCLUSIVE, Policy.WAIT).granted());
    tab.browserTab().keepOutOfCache();
    tab.navigateAway();
    EmulatedTab other = origin.open();

    origin.await(request(other).granted());
    assertThat(
            origin.await(
                other
                    .platform()
                    .locks()
                    .request("y", Mode.EXCLUSIVE, Policy.IF_AVAILABLE)
                    .granted()))
        .isFalse();

    assertThat(tab.isCached()).isTrue();
    tab.back();
    origin.await(own.lost());
  }
}
