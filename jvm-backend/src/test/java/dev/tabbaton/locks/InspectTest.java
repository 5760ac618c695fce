package dev.tabbaton.locks;

import static dev.tabbaton.emulator.Staging.useLeasesOnHalfTheSeeds;
import static dev.tabbaton.locks.LockOptions.EXCLUSIVE;
import static dev.tabbaton.locks.LockOptions.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.locks.Inspection.Claim;
import dev.tabbaton.locks.Inspection.LockState;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.LockManager.Policy;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

class InspectTest {
  @Simulate(seeds = 10)
  void everyTabSeesTheSameHoldersQueueAndLabels(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Holder a = Holder.hold(origin, SHARED.labelled("read"));
    Holder b = Holder.ask(origin, EXCLUSIVE.labelled("compact"));
    Holder c = Holder.ask(origin, SHARED);

    List<LockState> expected =
        List.of(
            new LockState(
                "index",
                List.of(new Claim(idOf(origin, a.locks), Mode.SHARED, "read")),
                List.of(
                    new Claim(idOf(origin, b.locks), Mode.EXCLUSIVE, "compact"),
                    new Claim(idOf(origin, c.locks), Mode.SHARED, null))));
    for (Holder each : List.of(a, b, c)) {
      assertThat(origin.await(each.locks.inspect()).locks()).isEqualTo(expected);
    }

    a.finish();
    b.grantedWithin(100);
    origin.runFor(20);
    assertThat(origin.await(c.locks.inspect()).locks().get(0).held())
        .extracting(Claim::label)
        .containsExactly("compact");
  }

  @Simulate(seeds = 40)
  void anyNameAndLabelComeBackAsTheyWereInQueueOrder(Origin origin) {
    useLeasesOnHalfTheSeeds(origin);
    Random random = new Random(origin.seed());
    List<String> parts = List.of(":", "7", "held", ":waiting:shared:", "\"", "🎉", "ש", " ", "\0");
    List<String> texts =
        Stream.generate(
                () ->
                    String.join("", random.ints(4, 0, parts.size()).mapToObj(parts::get).toList()))
            .limit(13)
            .toList();
    Locks locks = new Locks(origin.open().platform());
    for (String label : texts) {
      locks.withLock(texts.get(0), EXCLUSIVE.labelled(label), lock -> new Promise<Void>());
    }
    origin.runFor(200);

    List<LockState> seen = origin.await(new Locks(origin.open().platform()).inspect()).locks();

    assertThat(seen).extracting(LockState::name).containsExactly(texts.get(0));
    assertThat(Stream.concat(seen.get(0).held().stream(), seen.get(0).waiting().stream()))
        .extracting(Claim::label)
        .isEqualTo(texts);
  }

  @Simulate(seeds = 2)
  void aServicesLocksAreFoldedIntoItsRoles(Origin origin) {
    List<Locks> tabs = Stream.generate(() -> new Locks(origin.open().platform())).limit(3).toList();
    String[][] claims = {{"owner", "files"}, {"standby", "owner"}, {"standby"}};
    for (int i = 0; i < 3; i++) {
      for (String role : List.of(claims[i][0], claims[i][claims[i].length - 1], "client:c" + i)) {
        tabs.get(i).manager().request("tab-baton:" + role + ":db:a:b", Mode.EXCLUSIVE, Policy.WAIT);
        origin.runFor(20);
      }
      tabs.get(0).manager().request("tab-baton:client:c" + i + ":db:a:b", Mode.SHARED, Policy.WAIT);
    }

    Inspection seen = origin.await(tabs.get(2).inspect());

    assertThat(seen.locks()).isEmpty();
    assertThat(seen.services())
        .containsExactly(
            new Inspection.Service(
                "a:b",
                "db",
                idOf(origin, tabs.get(0)),
                idOf(origin, tabs.get(1)),
                List.of(seen.thisTab())));
  }

  private static String idOf(Origin origin, Locks locks) {
    return origin.await(locks.inspect()).thisTab();
  }
}
