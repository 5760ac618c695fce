package dev.tabbaton.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.emulator.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulation can fail: it catches each of these faults, for the right reason. */
class CheckerTest {
  private static final int MOST_SEEDS = 3_000;

  @TempDir Path scratch;

  private void assertCaught(Mutant mutant, String... verdicts) throws Exception {
    boolean ofOutbox = mutant.source().startsWith("outbox/");
    assertCaught(ofOutbox ? new Simulation.OfOutbox() : new Simulation(), mutant, verdicts);
  }

  private void assertCaught(Simulation kind, Mutant mutant, String... verdicts) throws Exception {
    mutant.compile(scratch);
    Simulator simulator = Mutant.simulator(scratch, kind);
    Set<String> others = new TreeSet<>();
    for (int seed = 0; seed < MOST_SEEDS; seed++) {
      Throwable error = simulator.run(seed).error();
      if (error != null) {
        String verdict = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
        if (List.of(verdicts).contains(verdict)) {
          assertThat(Simulation.onAllProfiles(kind).run(seed).error()).isNull();
          return;
        }
        others.add(verdict);
      }
    }
    throw new AssertionError("No seed gave " + List.of(verdicts) + ". Others: " + others);
  }

  @Test
  void itCatchesAnOwnerWithNoReceipts() throws Exception {
    assertCaught(
        new Mutant(
            "internal/sql/owner/SqlHandler",
            "caller\\.recovered\\.get\\(\\(long\\) call\\.sequence\\(\\)\\)",
            "null"),
        "A write was applied twice.");
  }

  @Test
  void itCatchesAReplyBeforeItsCommit() throws Exception {
    new Mutant("internal/sql/owner/OpenDatabase", "private (final OwnerContext owner;)", "$1")
        .compile(scratch);
    assertCaught(
        new Mutant(
            "internal/sql/owner/GroupCommit",
            "return db\\.commit\\(this::writes\\);",
            "members.forEach(early -> early.outcome.answer(early.job.call, db.values));"
                + " db.owner.flush(); $0"),
        "An acknowledged write is lost.");
  }

  @Test
  void itCatchesAReplyBeforeIndexedDbHasCommitted() throws Exception {
    assertCaught(
        new Simulation.InIndexedDb(),
        new Mutant("internal/owner/Replies", "return holds > 0;", "return false;"),
        "An acknowledged write is lost.");
  }

  @Test
  void itCatchesAWriteThatIsAcknowledgedThoughIndexedDbHadNoRoom() throws Exception {
    assertCaught(
        new Simulation.InIndexedDb(),
        new Mutant("internal/owner/Owner", "replies\\.discard\\(\\);", "replies.allow();"),
        "An acknowledged write is lost.");
  }

  @Test
  void itCatchesADeadClientsTransactionThatIsNotRolledBack() throws Exception {
    assertCaught(
        new Mutant(
            "internal/sql/owner/SqlHandler",
            "(?s)(void dropped\\(.*?)(transaction\\.abort\\()",
            "$1 if (!db.sqlite.pacer.isRunning()) db.commitAtOnce(); $2"),
        "Half a write is stored.",
        "A write that never committed is stored.");
  }

  @Test
  void itCatchesACrashThatIsTakenForAFarewell() throws Exception {
    assertCaught(
        new Mutant(
            "internal/client/Client",
            "outbox\\.disconnect\\(why, orderly\\)",
            "outbox.disconnect(why, true)"),
        "A write was applied twice.");
  }

  @Test
  void itCatchesAnOwnerThatKeepsItsLocksOnPagehide() throws Exception {
    assertCaught(
        new Mutant(
            "internal/client/Client", "void onLifecycle\\([^)]*\\) \\{", "$0 if (true) return;"),
        "A page kept a lock in the back/forward cache.");
  }

  @Test
  void itCatchesALeaseWithNoFencing() throws Exception {
    assertCaught(
        new Mutant("locks/Lock", "LeaseRecord\\.holds\\([^)]*\\)", "true"),
        "A holder that had been replaced could still write.");
  }

  @Test
  void itCatchesADeletionThatLeavesTheFiles() throws Exception {
    assertCaught(
        new Mutant("internal/client/Removal", "removal\\.apply\\(name\\)", "Promise.done()"),
        "A write outlived the deletion of its database.");
  }

  @Test
  void itCatchesAnIoErrorThatIsTakenForClearedSiteData() throws Exception {
    assertCaught(
        new Mutant(
            "internal/owner/Owner",
            "void fileFailed\\([^)]*\\) \\{",
            "$0 end(Ending.REFUSED, StorageErrors.cleared(topic.label()));"),
        "A call rejected for no good reason.");
  }

  @Test
  void itCatchesADatabaseThatKeepsNoRoomToShrinkIn() throws Exception {
    assertCaught(
        new Mutant(
            "internal/sql/owner/Room",
            "static void lengthen\\([^)]*\\) \\{",
            "$0 if (true) return;"),
        "A full database could not be read or shrunk.");
  }

  @Test
  void itCatchesReceiptsThatAgeByTheWallClock() throws Exception {
    // It counts from the emulator's first instant, so that only a jump of the clock can prune.
    assertCaught(
        new Mutant(
            "internal/sql/owner/Receipts",
            "(?s)time = Math\\.min.*?boolean stepped = [^;]*;",
            "time = Math.max(time, clock.wallTime() - 1.893456e12 + RETENTION); boolean stepped = time > stamp + STEP;"),
        "A call rejected for no good reason.");
  }

  @Test
  void itCatchesASenderThatTakesAFullOffsetForAnAcceptance() throws Exception {
    assertCaught(
        new Mutant("upload/Sender", "transport\\.confirm\\([^)]*\\)", "Promise.resolved(true)"),
        "An upload is shown as done, and the server has not accepted it.");
  }

  @Test
  void itCatchesAHandoverThatCutsATransactionShort() throws Exception {
    assertCaught(
        new Mutant("internal/owner/Owner", "serving\\.isIdle\\(\\)", "true"),
        "An orderly handover cut a call short.");
  }

  @Test
  void itCatchesATabThatWaitsBehindAStoppedOne() throws Exception {
    assertCaught(
        new Mutant(
            "internal/ownership/Ownership",
            "void passOverTheSilent\\([^)]*\\) \\{",
            "$0 if (true) return;"),
        "Nobody took the files, though a call was waiting.");
  }

  @Test
  void itCatchesAClientThatTrustsASilentPort() throws Exception {
    assertCaught(
        new Mutant("internal/wire/Link", "void probe\\(\\) \\{", "$0 if (true) return;"),
        "A call rejected for no good reason.");
  }

  @Test
  void itCatchesAReadOfWhatIsNotCommitted() throws Exception {
    assertCaught(
        new Mutant(
            "internal/sql/owner/Readers",
            "Reader free\\(\\) \\{",
            "$0 if (!db.sqlite.pacer.isRunning() && db.sqlite.connection.inTransaction()) return new Reader(db.sqlite, db.values, owner);"),
        "A read saw half a write.",
        "A read saw data that is not stored.");
  }

  @Test
  void itCatchesAReadThatTakesUpCommitsAsItGoes() throws Exception {
    assertCaught(
        new Mutant("internal/sql/owner/Readers", "sqlite\\.run\\(\"BEGIN\"\\);", ""),
        "A read lost its snapshot.");
  }

  @Test
  void itCatchesAReadThatPassesItsConnectionsWrite() throws Exception {
    assertCaught(
        new Mutant("internal/sql/owner/SqlHandler", "caller\\.writing == 0", "true"),
        "A connection's calls took effect out of order.");
  }

  @Test
  void itCatchesAnEntryThatCommitsApartFromItsEdit() throws Exception {
    assertCaught(
        new Mutant(
            "outbox/Outbox",
            "store\\.run\\(tx, sql, parameters\\)",
            "Promise.done().always(() -> store.run(db, sql, parameters))"),
        "An edit was sent that never committed.");
  }

  @Test
  void itCatchesAKeyThatChangesBetweenTries() throws Exception {
    assertCaught(
        new Mutant(
            "outbox/OutboxRun",
            "\\.push\\(entry, signal\\)",
            ".push(new QueuedEdit(platform.randomId(), entry.mutation(), 0, null), signal)"),
        "An edit was applied twice.");
  }

  @Test
  void itCatchesKeysThatARestoredBackupCountsAgain() throws Exception {
    assertCaught(
        new Mutant(
            "outbox/OutboxStore",
            "\", \\?2, 0, NULL, \\?3\\)\"",
            "\", (SELECT max(place) || substr(?2, 1, 0) FROM log), 0, NULL, ?3)\""),
        "A key was used for two edits.");
  }

  @Test
  void itCatchesEntriesThatGoOutOfOrder() throws Exception {
    assertCaught(
        new Mutant(
            "outbox/OutboxRun",
            "head\\.entries\\(\\)\\.get\\(at\\[0\\]\\+\\+\\)",
            "head.entries().get(head.entries().size() - ++at[0])"),
        "Edits reached the server out of order.");
  }

  @Test
  void itCatchesAnEntryThatIsDroppedWhenItsTryFails() throws Exception {
    assertCaught(
        new Mutant("outbox/OutboxRun", "entry != null && !mayPass", "entry != null"),
        "An edit never reached the server.",
        "A sync resolved too early.");
  }

  @Test
  void itCatchesTwoTabsThatPushAtOnce() throws Exception {
    assertCaught(
        new Mutant("outbox/Dispatcher", "LockOptions\\.EXCLUSIVE", "LockOptions.SHARED"),
        "Two requests were under way at once.");
  }

  @Test
  void itCatchesAnIgnoredRetryAfter() throws Exception {
    assertCaught(
        new Mutant("outbox/OutboxRun", "refusal\\.retryAfter\\(\\)", "0"),
        "A request came before its Retry-After.");
  }

  @Test
  void itCatchesAPushWithNoDeadline() throws Exception {
    assertCaught(
        new Mutant("outbox/OutboxRun", "after\\(\\s*options\\.timeout\\(\\),", "after(1e9,"),
        "A request outlived its deadline.");
  }

  @Test
  void itCatchesAPageThatIsAppliedOverAnUnsentEdit() throws Exception {
    assertCaught(
        new Mutant("outbox/OutboxStore", "\" IS NULL\"", "\" IS NOT 0\""), "A pull undid an edit.");
  }

  @Test
  void itCatchesACursorThatCommitsApartFromItsPage() throws Exception {
    assertCaught(
        new Mutant(
            "outbox/OutboxStore",
            "page\\.apply\\(\\)\\.apply\\(tx\\)\\.toVoid\\(\\)",
            "Promise.done().always(() -> db.transaction(own -> page.apply().apply(own).toVoid()))"),
        "A page and its cursor came apart.",
        "A sync resolved too early.");
  }

  @Test
  void itCatchesAnOutboxThatWaitsToBeAsked() throws Exception {
    assertCaught(
        new Mutant("outbox/Head", "pending > 0 \\|\\| wanted", "wanted"),
        "An edit was not pushed by itself.");
  }
}
