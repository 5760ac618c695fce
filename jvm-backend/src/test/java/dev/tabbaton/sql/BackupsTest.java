package dev.tabbaton.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException;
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
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.PlatformException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Export, import and delete, with a tab dying at each step. */
class BackupsTest {
  private static Blob exportWith(App app, String value) {
    app.origin().await(app.db().exec("DELETE FROM t; INSERT INTO t VALUES ('" + value + "')"));
    return app.origin().await(app.db().exportFile(Wait.DEFAULT));
  }

  /** Strikes at the first write, then at the second, and so on until the operation gets through. */
  private static int atEveryStep(Origin origin, Point point, BiConsumer<App, Runnable> operation) {
    origin.trace().setOn(false);
    App owner = App.open(origin);
    for (int n = 1; ; n++) {
      App next = App.open(origin);
      App victim = owner;
      int nth = n;
      Trap trap = origin.at(point).in(victim.tab());
      operation.accept(next, () -> trap.nth(nth).run(victim.tab()::crash));
      if (!trap.hasFired()) {
        return n - 1;
      }
      owner = next;
    }
  }

  @Simulate(seeds = 4)
  void anImportHappensOnceAndInOrderWhereverTheOwnerDies(Origin origin) {
    int deaths =
        atEveryStep(
            origin,
            origin.seed() < 2 ? Point.WRITE : Point.FLUSHED,
            (app, arm) -> {
              Blob file = exportWith(app, "imported");
              exportWith(app, "old");
              arm.run();
              Promise<Result> before = app.db().run("SELECT v FROM t");
              Promise<Void> imported = app.db().importFile(file, Wait.DEFAULT);
              Promise<Result> after = app.insert("after");

              assertThat(origin.await(before).scalar()).isEqualTo("old");
              origin.await(imported);
              origin.await(after);
              assertThat(app.rows()).containsExactly("imported", "after");
              assertThat(app.scalar("PRAGMA integrity_check")).isEqualTo("ok");
            });
    assertThat(deaths).isGreaterThan(5);
  }

  @Simulate(seeds = 2)
  void anExportHoldsNoLaterWriteWhereverTheOwnerDies(Origin origin) {
    int deaths =
        atEveryStep(
            origin,
            Point.WRITE,
            (app, arm) -> {
              origin.await(app.db().exec("DELETE FROM t; INSERT INTO t VALUES ('earlier')"));
              arm.run();
              Promise<Blob> export = app.db().exportFile(Wait.DEFAULT);
              Promise<Result> later = app.insert("later");
              String text = new String(origin.await(origin.await(export).read()), UTF_8);
              assertThat(text).contains("earlier").doesNotContain("tab_baton");
              origin.await(later);
              Database copy =
                  Database.open(app.tab().platform(), "copy", App.options(app.tab().platform()));
              origin.await(copy.importFile(origin.await(export), Wait.DEFAULT));
              assertThat(new App(origin, app.tab(), copy).rows()).containsExactly("earlier");
              origin.await(copy.close());
            });
    assertThat(deaths).isGreaterThan(5);
  }

  @Simulate(seeds = 4)
  void aSlowStreamHoldsUpOnlyItsOwnConnection(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    byte[] bytes = origin.await(exportWith(a, "imported").read());
    Promise<byte[]> slow = new Promise<>();
    var chunks = List.of(slow, Promise.resolved(new byte[0])).iterator();
    Status before = a.db().status();

    Promise<Void> imported = b.db().importStream(chunks::next, Wait.FOREVER, Progress.NONE);
    Promise<Result> later = b.insert("later");
    origin.runFor(20_000);

    assertThat(a.db().status()).isEqualTo(before);
    origin.await(a.insert("meanwhile"));
    assertThat(later.isSettled()).isFalse();
    slow.resolve(bytes);
    origin.await(imported);
    origin.await(later);
    assertThat(a.rows()).containsExactly("imported", "later");
  }

  private record DeletedFile(long size) implements Blob {
    @Override
    public Blob slice(long from, long to) {
      return new DeletedFile(to - from);
    }

    @Override
    public Promise<byte[]> read() {
      return Promise.rejected(new PlatformException(PlatformException.NOT_FOUND, "It has gone."));
    }
  }

  @Simulate(seeds = 1)
  void importingADeletedFileDoesNotPassForClearedStorage(Origin origin) {
    App a = App.open(origin);
    origin.await(a.insert("kept"));

    Promise<Void> imported = a.db().importFile(new DeletedFile(4096), Wait.DEFAULT);

    assertThat(a.failure(imported, Code.STORAGE_UNAVAILABLE))
        .hasMessageContaining("moved or deleted");
    assertThat(a.rows()).containsExactly("kept");
  }

  @Simulate(seeds = 60)
  void aPowerLossDuringAnImportLeavesTheOldDataOrTheNew(Origin origin) {
    App a = App.open(origin);
    Blob file = exportWith(a, "new");
    exportWith(a, "old");
    Trap trap =
        origin.at(Point.WRITE).nth(1 + (int) origin.seed() / 2).run(origin.world()::powerLoss);
    Promise<Void> imported = a.db().importFile(file, Wait.DEFAULT);
    origin.runFor(500);
    trap.cancel();
    origin.world().powerLoss();

    App c = App.open(origin);
    assertThat(c.rows()).isIn(List.of("new"), List.of(imported.isSettled() ? "new" : "old"));
    assertThat(c.scalar("PRAGMA integrity_check")).isEqualTo("ok");
  }

  @Simulate(seeds = 10)
  void otherTabsLoseNoCallToAnImportAndTheirWatchesSeeIt(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Blob file = exportWith(a, "imported");
    exportWith(a, "old");
    List<Object> seen = new ArrayList<>();
    b.db().watch(Sql.of("SELECT v FROM t"), rows -> seen.add(rows.scalar()), seen::add);
    origin.runFor(100);

    Promise<Void> imported = a.db().importFile(file, Wait.DEFAULT);
    List<Promise<Result>> writes = new ArrayList<>();
    while (!imported.isSettled()) {
      writes.add(b.db().run(App.INCREMENT));
      origin.runFor(0.5);
    }

    List<Object> counts = writes.stream().map(write -> origin.await(write).scalar()).toList();
    assertThat(b.scalar("SELECT n FROM counter")).isEqualTo(counts.get(counts.size() - 1));
    assertThat(seen).containsExactly("old", "imported");
  }

  @Simulate(seeds = 2)
  void aForeignOrCutOffFileOrOneThatDoesNotFitIsRefusedAndTheDataStays(Origin origin) {
    App a = App.open(origin);
    Blob file = exportWith(a, "x".repeat(100_000));
    origin.await(a.db().exec("DELETE FROM t; INSERT INTO t VALUES ('kept')"));

    for (Blob bad :
        List.of(file.slice(0, 0), file.slice(9, 8201), file.slice(0, 5000), file.slice(0, 8192))) {
      assertThat(a.failure(a.db().importFile(bad, Wait.DEFAULT), Code.SQL))
          .hasMessageContaining("Nothing was imported");
    }
    origin.disk().setQuota(origin.disk().usage() + 50_000);
    a.failure(a.db().importFile(file, Wait.DEFAULT), Code.QUOTA);

    assertThat(a.rows()).containsExactly("kept");
  }

  @Simulate(seeds = 20)
  void deletingWaitsForCallsInProgressThenClosesEveryTab(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    Promise<Void> go = new Promise<>();
    Promise<Void> transaction = b.holdTransaction("b", go);
    Promise<Result> queued = a.insert("a");

    Promise<Void> deleted = Database.delete(origin.open().platform(), "notes", Wait.DEFAULT);
    origin.runFor(200);
    go.resolve(null);

    origin.await(transaction);
    origin.await(queued);
    origin.await(deleted);
    assertThat(List.of(a.db().status(), b.db().status())).containsOnly(Status.CLOSED);
    assertThat(origin.disk().isFolder(App.FOLDER)).isFalse();
    assertThat(App.open(origin).rows()).isEmpty();
  }

  @Simulate(seeds = 20, profiles = Profile.CHROMIUM)
  void aTabThatDiesWhileDeletingLeavesNoOldRowAndLetsNoOldCallIn(Origin origin) {
    App a = App.open(origin);
    App sleeper = App.open(origin);
    origin.await(a.insert("old"));
    Promise<Result> old = sleeper.insert("meant for the old one");
    sleeper.tab().freeze();
    a.tab().crash();
    EmulatedTab deleter = origin.open();

    Database.delete(deleter.platform(), "notes", Wait.DEFAULT);
    origin.runUntil(() -> origin.disk().file(App.MAIN) == null);
    deleter.crash();
    App fresh = App.open(origin);
    sleeper.tab().resume();

    sleeper.failure(old, Code.STORAGE_CLEARED);
    assertThat(fresh.rows()).isEmpty();
  }

  @Simulate(seeds = 1)
  void anExportLeavesNothingInTheSitesStorageAndOutlivesItsDatabase(Origin origin) {
    App a = App.open(origin);
    a.run("INSERT INTO t VALUES (zeroblob(100000))");
    long room = origin.disk().usage();
    origin.disk().setQuota(room);

    Blob file = origin.await(a.db().exportFile(Wait.DEFAULT));
    origin.await(Database.delete(a.tab().platform(), "notes", Wait.DEFAULT));

    assertThat(origin.disk().usage()).isZero();
    assertThat(origin.await(file.read())).hasSizeGreaterThan(100_000);
  }

  @Simulate(seeds = 80, profiles = Profile.CHROMIUM)
  void anImportThatIsSentAgainToTheSameOwnerNeverSaysNoWhenItWasApplied(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    byte[] bytes = origin.await(exportWith(a, "imported").read());
    origin.await(a.db().exec("DELETE FROM t"));
    origin.disk().setFlushTime(100);

    // The tab sleeps and wakes while its file is read, and its deadline comes as that is installed.
    Wait wait = Wait.upTo(700 + 20 * (int) origin.seed());
    Promise<Void> imported = b.db().importFile(new SlowFile(origin, bytes), wait);
    origin.after(100, b.tab()::freeze);
    origin.after(200, b.tab()::resume);
    Throwable[] error = {null};
    imported.listen(done -> {}, e -> error[0] = e);
    origin.runFor(20_000);

    if (error[0] == null) {
      assertThat(a.rows()).containsExactly("imported");
    } else if (((BatonException) error[0]).applied() == Applied.NO) {
      assertThat(a.rows()).isEmpty();
    }
  }

  /** It takes half a second to read, and is read in one piece. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record SlowFile(Origin origin, byte[] bytes) implements Blob {
    @Override
    public long size() {
      return bytes.length;
    }

    @Override
    public Blob slice(long from, long to) {
      return this;
    }

    @Override
    public Promise<byte[]> read() {
      Promise<byte[]> later = new Promise<>();
      origin.world().scheduler().current().setTimer(500, () -> later.resolve(bytes));
      return later;
    }
  }
}
