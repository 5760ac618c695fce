package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.platform.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The driver can turn foreign keys on or off only between transactions. So to do it inside one,
 * that is committed in memory alone and begun again, which leaves a seam. The connection rolls back
 * past a seam by loading its files again. Rolling back to a savepoint before one cannot be
 * emulated.
 */
final class Seams {
  private static final Pattern SAVEPOINT =
      Pattern.compile(
          "(?is)\\s*(savepoint|release|rollback\\s.*?\\bto)(?:\\s+savepoint)?\\s*(\\S.*?)[\\s;]*");

  private final Sqlite sqlite;
  private final List<String> savepoints = new ArrayList<>();

  /** How many of the savepoints are from before the last seam. */
  private int behind;

  private boolean exist;
  private boolean spoilt;

  Seams(Sqlite sqlite) {
    this.sqlite = sqlite;
  }

  boolean exist() {
    return exist;
  }

  void around(Runnable betweenTransactions) {
    long defers = sqlite.scalar("SELECT * FROM pragma_defer_foreign_keys");
    // Turning the pragma off forgets deferred violations, which would stop the commit.
    exec("PRAGMA defer_foreign_keys = OFF; COMMIT");
    betweenTransactions.run();
    exec("BEGIN; PRAGMA defer_foreign_keys = " + defers);
    savepoints.forEach(name -> exec("SAVEPOINT " + name));
    behind = savepoints.size();
    exist = true;
  }

  /** Follows a statement that has succeeded. */
  void ran(String verb, String sql) {
    if (verb.equals("begin")) {
      savepoints.clear();
      return;
    }
    Matcher match = SAVEPOINT.matcher(sql);
    if (match.matches()) {
      String name = match.group(2).toLowerCase(Locale.ROOT);
      int at = savepoints.lastIndexOf(name);
      if (verb.equals("savepoint")) {
        savepoints.add(name);
      } else if (at >= 0) {
        boolean undoes = verb.equals("rollback");
        spoilt |= undoes && at < behind;
        savepoints.subList(undoes ? at + 1 : at, savepoints.size()).clear();
        behind = Math.min(behind, savepoints.size());
      }
    }
  }

  void beforeCommit() {
    if (spoilt) {
      throw new SqlException(
          "SQLITE_ERROR",
          "The emulator cannot roll back to a savepoint across a change of foreign_keys.",
          null);
    }
  }

  void clear() {
    behind = 0;
    exist = false;
    spoilt = false;
  }

  private void exec(String sql) {
    sqlite.run(() -> sqlite.db._exec(sql));
  }
}
