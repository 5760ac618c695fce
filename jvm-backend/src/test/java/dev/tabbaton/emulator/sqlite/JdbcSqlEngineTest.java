package dev.tabbaton.emulator.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Profile;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JdbcSqlEngineTest {
  private static final String BIG =
      "INSERT INTO t(v) WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20)"
          + " SELECT zeroblob(1000) FROM n";

  private Origin origin = new Origin(1);
  private Context worker;
  private SqlConnection db;

  @AfterEach
  void closeOrigin() {
    origin.close();
  }

  private void open() {
    origin.runFor(100);
    Promise<Platform> started = new Promise<>();
    origin.open(page -> Origin.worker(page, started::resolve).start());
    Platform platform = origin.await(started);
    worker = Origin.contextOf(platform);
    FileSystem files = platform.files();
    db =
        new JdbcSqlEngine(platform)
            .open(
                origin.await(files.open("db")),
                origin.await(files.open("db-wal")),
                origin.await(files.open("db-journal")));
  }

  private void create() {
    open();
    run("PRAGMA journal_mode=WAL");
    run("CREATE TABLE t(id INTEGER PRIMARY KEY, v)");
  }

  private long run(String sql) {
    SqlStatement statement = db.prepare(sql);
    try {
      long last = 0;
      while (statement.step()) {
        last = statement.columnLong(0);
      }
      return last;
    } finally {
      statement.close();
    }
  }

  private String codeOf(String sql) {
    return ((SqlException) catchThrowable(() -> run(sql))).sqliteCode();
  }

  @Test
  void aPowerLossAtAnyWriteOfACommitLeavesAllOrNothing() {
    Set<Long> seen = new HashSet<>();
    for (int seed = 0; seed < 100; seed++) {
      origin.close();
      origin = new Origin(seed);
      create();
      run("INSERT INTO t(v) VALUES ('kept')");
      origin.at(Point.WRITE).nth(1 + seed % 20).run(origin.world()::powerLoss);
      boolean[] acknowledged = {false};
      worker.run(
          () -> {
            run(BIG);
            acknowledged[0] = true;
            run("PRAGMA wal_checkpoint(TRUNCATE)");
          });
      origin.world().powerLoss();
      open();
      long rows = run("SELECT count(*) FROM t");
      assertThat(rows).isIn(acknowledged[0] ? List.of(21L) : List.of(1L, 21L));
      seen.add(rows);
    }
    assertThat(seen).containsExactlyInAnyOrder(1L, 21L);
  }

  @ParameterizedTest
  @EnumSource
  void aCommitPastTheQuotaIsRolledBackAndStatementsStillWork(Profile profile) {
    origin = new Origin(1, profile);
    create();
    run("PRAGMA foreign_keys=ON");
    SqlStatement count = db.prepare("SELECT count(*) FROM t");
    run("INSERT INTO t(v) VALUES (1)");
    origin.disk().setQuota(origin.disk().usage() + 9000);
    run("BEGIN");
    run(BIG);
    assertThat(codeOf("COMMIT")).isEqualTo("SQLITE_FULL");
    assertThat(db.inTransaction()).isFalse();
    assertThat(count.step()).isTrue();
    assertThat(count.columnLong(0)).isEqualTo(1);
    count.reset();
    assertThat(run("PRAGMA foreign_keys")).isEqualTo(1);
    run("INSERT INTO t(v) VALUES (2)");
    worker.crash();
    open();
    assertThat(run("SELECT sum(v) FROM t")).isEqualTo(3);
  }

  @Test
  void plainSqliteReadsTheFilesWithTheirLogAndAfterACheckpoint(@TempDir Path folder)
      throws Exception {
    create();
    run(BIG);
    assertThat(origin.disk().file("db-wal").size()).isPositive();
    assertThat(rowsSeenByPlainSqlite(folder.resolve("logged"))).isEqualTo(20);
    run("DELETE FROM t WHERE id > 5");
    run("VACUUM");
    db.close();
    assertThat(origin.disk().file("db-wal").size()).isZero();
    assertThat(origin.disk().file("db").size()).isLessThan(20_000);
    assertThat(rowsSeenByPlainSqlite(folder.resolve("closed"))).isEqualTo(5);
  }

  private int rowsSeenByPlainSqlite(Path file) throws Exception {
    Files.write(file, origin.disk().file("db").contents());
    Files.write(Path.of(file + "-wal"), origin.disk().file("db-wal").contents());
    try (Connection plain = DriverManager.getConnection("jdbc:sqlite:" + file);
        ResultSet rows = plain.createStatement().executeQuery("SELECT count(*) FROM t")) {
      return rows.getInt(1);
    }
  }

  @Test
  void aCorruptFileShowsAtTheFirstStatementAndIsLeftAlone() {
    byte[] junk = "not a database, ".repeat(300).getBytes(UTF_8);
    origin.disk().createFile("db").replace(junk);
    open();
    assertThat(codeOf("SELECT * FROM sqlite_schema")).isEqualTo("SQLITE_NOTADB");
    db.close();
    assertThat(origin.disk().file("db").contents()).isEqualTo(junk);
  }

  @Test
  void anEndlessStatementLetsTimePassUntilItIsInterruptedOrKilled() {
    String endless =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
    create();
    double deadline = origin.now() + 500;
    db.onProgress(() -> origin.now() > deadline, Promise::done);
    worker.run(() -> assertThat(codeOf(endless)).isEqualTo("SQLITE_INTERRUPT"));
    assertThat(origin.now()).isBetween(deadline, deadline + 2);
    db.onProgress(() -> false, Promise::done);
    worker.terminate();
    worker.run(() -> run(endless));
    assertThat(worker.isAlive()).isFalse();
    assertThat(origin.now()).isBetween(deadline + 2000, deadline + 2020);
  }

  @Test
  void itKnowsWhenATransactionIsOpen() {
    create();
    run("SAVEPOINT a");
    run("SAVEPOINT b");
    run("RELEASE b");
    assertThat(db.inTransaction()).isTrue();
    run("INSERT INTO t VALUES (1, 1)");
    assertThat(codeOf("INSERT INTO t VALUES (1, 1)")).isEqualTo("SQLITE_CONSTRAINT_PRIMARYKEY");
    assertThat(db.inTransaction()).isTrue();
    codeOf("INSERT OR ROLLBACK INTO t VALUES (1, 1)");
    assertThat(db.inTransaction()).isFalse();
  }

  @Test
  void onlyNewDeferredViolationsCount() {
    create();
    run("CREATE TABLE child(parent REFERENCES t DEFERRABLE INITIALLY DEFERRED)");
    run("INSERT INTO child VALUES (7)");
    run("PRAGMA foreign_keys=ON");
    run("BEGIN");
    assertThat(db.hasDeferredViolations()).isFalse();
    run("INSERT INTO child VALUES (8)");
    assertThat(db.hasDeferredViolations()).isTrue();
    run("INSERT INTO t VALUES (8, 0)");
    assertThat(db.hasDeferredViolations()).isFalse();
  }

  @Test
  void settingTheLastRowidLeavesTheChangeCountsAlone() {
    create();
    run(BIG);
    db.setLastInsertRowid(77);
    assertThat(run("SELECT last_insert_rowid()")).isEqualTo(77);
    assertThat(List.of(db.changes(), db.totalChanges())).containsExactly(20, 20);
    run("INSERT INTO t(v) VALUES (1)");
    assertThat(db.lastInsertRowid()).isEqualTo(21);
    assertThat(run("SELECT changes()")).isEqualTo(1);
    db.defineFunction("changes", () -> 9);
    assertThat(run("SELECT changes()")).isEqualTo(9);
  }
}
