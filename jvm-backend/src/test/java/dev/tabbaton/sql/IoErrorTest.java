package dev.tabbaton.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.junit.Simulate;
import java.util.ArrayList;
import java.util.List;

/** A file operation that fails is not cleared site data. The owner opens the files again. */
class IoErrorTest {
  @Simulate(seeds = 60)
  void oneErrorAtAnyStepOfAWriteFailsNoCallAndRepeatsNone(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.disk().failOperations((int) origin.seed() / 2 % 6, 1);

    for (long n = 1; n <= 3; n++) {
      assertThat(b.scalar(App.INCREMENT)).isEqualTo(n);
    }

    assertThat(origin.world().counters().keySet()).anyMatch(path -> path.endsWith("I/O error"));
    assertThat(a.scalar("SELECT n FROM counter")).isEqualTo(3L);
    assertThat(origin.reported()).isEmpty();
  }

  @Simulate(seeds = 40)
  void errorsDuringRecoveryAreWaitedOut(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    b.run(App.INCREMENT);
    a.tab().crash();
    origin.disk().failOperations((int) origin.seed() / 2 % 6, 4);

    assertThat(b.scalar("SELECT n FROM counter")).isEqualTo(1L);
    assertThat(origin.world().counters().keySet()).anyMatch(path -> path.endsWith("I/O error"));
  }

  @Simulate(seeds = 10)
  void whileTheDiskKeepsFailingCallsSayWhyAndAfterwardsTheyWork(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    List<Object> seen = new ArrayList<>();
    b.db().watch(Sql.of("SELECT n FROM counter"), rows -> seen.add(rows.scalar()), error -> {});
    origin.runFor(100);
    origin.disk().failOperations(0, Integer.MAX_VALUE);

    assertThat(b.failure(b.insert("refused"), Code.STORAGE_UNAVAILABLE))
        .hasMessageContaining("Could not");
    assertThat(origin.world().counters().get("a flush meets an I/O error")).isLessThan(40);

    origin.disk().failOperations(0, 0);
    a.run(App.INCREMENT);
    origin.runUntil(() -> seen.contains(1L), 5_000);
  }

  @Simulate(seeds = 10)
  void handlesThatDieAreReplaced(Origin origin) {
    App a = App.open(origin);
    origin.disk().killHandles(a.tab());

    assertThat(a.scalar(App.INCREMENT)).isEqualTo(1L);
  }

  @Simulate(seeds = 20)
  void noWriteIsAcknowledgedOnTheWordOfAnOldCheckOfTheFiles(Origin origin) {
    App a = App.open(origin);
    App b = App.open(origin);
    origin.runFor(5_000);
    // The read's reply starts a check. The browser answers it during a long statement, and the
    // site's
    // data is cleared after that.
    String slow =
        "WITH RECURSIVE i(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM i LIMIT 300000) SELECT max(x) FROM i";
    origin.after(500, origin.world()::clearStorage);
    a.db().run("SELECT 1");
    Promise<Result> write = a.db().run("INSERT INTO t SELECT * FROM (" + slow + ")");
    Promise<Result> other =
        b.db().run("INSERT INTO t SELECT 1 + max(x) FROM (SELECT (" + slow + ") AS x)");

    a.failure(write, Code.STORAGE_CLEARED);
    b.failure(other, Code.STORAGE_CLEARED);
  }
}
