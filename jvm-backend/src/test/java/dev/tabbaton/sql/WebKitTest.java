package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Platform;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;

/**
 * A database on a phone: hidden tabs are stopped, ports go silent, and the disk is particular about
 * names.
 */
class WebKitTest {
  @Retention(RetentionPolicy.RUNTIME)
  @Simulate(seeds = 20, profiles = Profile.WEBKIT)
  @interface InWebKit {}

  /** Gives an app whose calls go by a direct port. */
  private static App onAPort(Origin origin) {
    App app = App.open(origin);
    for (int i = 0; i < 5; i++) {
      app.run("SELECT 1");
      origin.runFor(20);
    }
    return app;
  }

  private static Database open(Origin origin, String name) {
    Platform page = origin.open().platform();
    return Database.open(page, name, App.options(page));
  }

  @InWebKit
  void eachTabThatTheUserTurnsToWorksThoughAllOthersAreStopped(Origin origin) {
    List<App> apps = new ArrayList<>();
    for (int turn = 1; turn <= 6; turn++) {
      if (turn <= 3) {
        apps.add(App.start(origin));
      }
      App front = apps.get((turn - 1) % 3);
      front.tab().show();
      double began = origin.now();

      assertThat(front.scalar(App.INCREMENT)).isEqualTo((long) turn);

      assertThat(origin.now() - began).isLessThan(500);
      front.tab().hide();
      origin.runUntil(() -> !front.tab().isActive());
    }
  }

  @InWebKit
  void whenTheNetworkProcessDiesEveryWriteIsStillStoredOnce(Origin origin) {
    List<App> apps = List.of(onAPort(origin), onAPort(origin));
    List<Promise<Result>> writes = new ArrayList<>();
    apps.forEach(app -> writes.add(app.db().run(App.INCREMENT)));
    origin.runFor(origin.random().nextDouble(1));

    if (origin.random().nextBoolean()) {
      origin.world().silencePorts();
    } else {
      origin.world().killNetworkProcess();
    }
    apps.forEach(app -> writes.add(app.db().run(App.INCREMENT)));
    double began = origin.now();

    assertThat(writes.stream().map(write -> origin.await(write).scalar()))
        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    assertThat(origin.now() - began).isLessThan(4_000);
    assertThat(origin.world().counters()).containsKey("a message is lost on a silent port");
  }

  @InWebKit
  void aWatchOnASilentPortStillHearsOfChanges(Origin origin) {
    App writer = App.open(origin);
    App watcher = onAPort(origin);
    List<Object> seen = new ArrayList<>();
    watcher.db().watch(Sql.of("SELECT n FROM counter"), rows -> seen.add(rows.scalar()), seen::add);
    origin.runFor(100 + origin.random().nextDouble(3_000));

    origin.world().silencePorts();
    writer.run(App.INCREMENT);

    origin.runUntil(() -> seen.contains(1L), 4_000);
  }

  @InWebKit
  void aSessionWhoseFarewellIsLostEndsAllTheSame(Origin origin) {
    App importer = App.open(origin);
    Blob file = origin.await(importer.db().exportFile(Wait.DEFAULT));
    App other = onAPort(origin);

    origin.world().silencePorts();
    origin.await(importer.db().importFile(file, Wait.DEFAULT));

    assertThat(other.scalar(App.INCREMENT)).isEqualTo(1L);
  }

  @InWebKit
  void aFileThatStaysLockedIsWaitedFor(Origin origin) {
    EmulatedTab holder = origin.open();
    Origin.worker(holder.platform(), worker -> worker.files().open(App.MAIN)).start();
    origin.runFor(100);
    origin.after(14_000, holder::close);

    App.start(origin).run(App.INCREMENT);

    assertThat(origin.now()).isGreaterThan(14_000);
  }

  @InWebKit
  void namesThatTheDiskRefusesOrConfusesAreKeptApart(Origin origin) {
    List<String> names =
        List.of("Notes", "notes", "NOTES", "\u6587".repeat(86), "\u6587".repeat(87));
    List<Database> all = names.stream().map(name -> open(origin, name)).toList();
    for (int i = 0; i < names.size(); i++) {
      origin.await(all.get(i).run("INSERT INTO t VALUES (?)", names.get(i)));
    }
    all.forEach(db -> origin.await(db.close()));

    origin.await(Database.delete(origin.open().platform(), "Notes", Wait.DEFAULT));

    for (String name : names) {
      Database db = open(origin, name);
      assertThat(origin.await(db.run("SELECT * FROM t")).rows())
          .isEqualTo(name.equals("Notes") ? List.of() : List.of(List.of(name)));
    }
  }
}
