package dev.tabbaton.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.files.OwnedFile;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.service.Counter.App;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A service follows the user too, though it has no receipts and may have state of its own. */
class ServiceBatonTest {
  @Simulate(
      seeds = 30,
      profiles = {Profile.CHROMIUM, Profile.FIREFOX, Profile.WEBKIT})
  void aHandoverLosesAndRepeatsNoCallThoughNoneIsIdempotent(Origin origin) {
    List<App> apps = List.of(Counter.open(origin), Counter.open(origin));
    List<Promise<Object>> calls = new ArrayList<>();

    for (int turn = 0; turn < 10; turn++) {
      apps.forEach(app -> calls.add(app.call("slowIncrement", origin.random().nextInt(50))));
      App front = apps.get((turn + 1) % 2);
      apps.get(turn % 2).tab().hide();
      front.tab().show();
      origin.runUntil(() -> front.service().status() == Status.OWNER, 1_400);
    }

    assertThat(calls.stream().map(origin::await)).doesNotHaveDuplicates();
    assertThat(origin.await(apps.get(0).call("get"))).isEqualTo(20.0);
  }

  @Simulate(seeds = 8, profiles = Profile.FIREFOX)
  void inAHiddenTabItGoesWithoutAnOwnerOnlyIfItSaysThatItCan(Origin origin) {
    boolean mayRest = origin.seed() % 2 == 0;
    EmulatedTab tab = origin.open();
    Service service =
        Service.connect(tab.platform(), "counter", Counter.options(tab.platform(), mayRest));
    origin.await(service.call("increment"));

    tab.hide();
    origin.runFor(1_000);

    assertThat(origin.disk().handles().isEmpty()).isEqualTo(mayRest);
    assertThat(origin.await(service.call("increment"))).isEqualTo(2.0);
  }

  @Simulate(seeds = 4, profiles = Profile.WEBKIT)
  void itsFilesAreKeptApartWhateverTheDiskMakesOfTheirNames(Origin origin) {
    List<String> files = List.of("log", "Log", "\u6587".repeat(86));
    Consumer<Platform> script =
        worker ->
            new ServiceDefinition(
                    files,
                    List.of(),
                    context -> {
                      ServiceDefinition.Method grow =
                          arguments -> {
                            OwnedFile file = context.file(arguments.at(0).asString());
                            file.truncate(file.size() + 1);
                            return Promise.resolved((double) file.size());
                          };
                      return Promise.resolved(name -> grow);
                    })
                .serve(worker);

    for (double round = 1; round <= 2; round++) {
      Platform page = origin.open().platform();
      Service service =
          Service.connect(page, "s", ServiceOptions.owning(Origin.worker(page, script)));
      for (String file : files) {
        assertThat(origin.await(service.call("grow", file))).isEqualTo(round);
      }
      origin.await(service.close());
    }
  }
}
