package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.SqlException;
import java.util.ArrayDeque;

/**
 * Looks for damage in a file that another program made. That program may have had collations,
 * functions, modules and tokenizers that are missing here, which is no damage.
 */
final class Soundness {
  /** It reads every page of every table and index, and needs to understand none of their rows. */
  private static final String PAGES =
      "SELECT 'a page of ' || name || ' is malformed' FROM dbstat WHERE pagetype = 'corrupted'";

  private Soundness() {}

  /** Rejects with {@code SQLITE_CORRUPT} if there is any. */
  static Promise<Void> check(Sqlite file, double deadline) {
    file.once("PRAGMA ignore_check_constraints = ON");
    return passes(file, "PRAGMA quick_check(1)", deadline)
        .then(whole -> whole ? Promise.done() : checkInParts(file, deadline));
  }

  private static Promise<Void> checkInParts(Sqlite file, double deadline) {
    ArrayDeque<String> checks = new ArrayDeque<>();
    checks.add(PAGES);
    checks.add("PRAGMA quick_check(sqlite_schema)"); // This one covers the free pages too.
    file.each(
        "SELECT quote(name) FROM sqlite_schema WHERE type = 'table'",
        row -> checks.add("PRAGMA quick_check(" + file.text(row, 0) + ")"));
    return Promise.loop(
        () -> passes(file, checks.removeFirst(), deadline).map(ran -> !checks.isEmpty()));
  }

  /** Gives false if the check needs something that is missing. */
  private static Promise<Boolean> passes(Sqlite file, String check, double deadline) {
    return Promise.attempt(() -> file.eachSlowly(check, deadline, row -> judge(file.text(row, 0))))
        .map(ended -> true)
        .recover(
            error ->
                error instanceof SqlException sql && sql.sqliteCode().startsWith("SQLITE_ERROR")
                    ? Promise.resolved(false)
                    : Promise.rejected(error));
  }

  private static void judge(String verdict) {
    if (verdict.startsWith("unable to validate")) {
      throw new SqlException("SQLITE_ERROR", verdict, null); // FTS5 lacks the table's tokenizer.
    } else if (!verdict.equals("ok")) {
      throw new SqlException("SQLITE_CORRUPT", "the file is damaged: " + verdict, null);
    }
  }
}
