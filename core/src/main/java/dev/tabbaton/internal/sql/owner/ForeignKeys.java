package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.platform.SqlException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, statement by statement, whether the open transaction enforces foreign keys. */
final class ForeignKeys {
  /** What the transaction has asked for so far. */
  enum Mode {
    /** As the database was opened. */
    USUAL,
    OFF,
    /**
     * Turned on by a script, where they were off. Rows are written with their actions, such as a
     * cascade. Tables are still rebuilt with keys off, since drizzle-kit turns them on between two
     * rebuilds, and dropping the second table would delete its children.
     */
    BACK_ON
  }

  Mode mode = Mode.USUAL;

  private final Sqlite sqlite;
  private final boolean usual;
  private boolean enforced;
  private boolean deferred;

  ForeignKeys(Sqlite sqlite) {
    this.sqlite = sqlite;
    usual = sqlite.number("PRAGMA foreign_keys") != 0;
    enforced = usual;
  }

  /** Whether they are enforced outside migrations and scripts that say otherwise. */
  boolean areUsual() {
    return usual;
  }

  /** Call it before a transaction begins, and with {@code USUAL} after it has ended. */
  void start(Mode first) {
    mode = first;
    enforce(usual && first == Mode.USUAL);
  }

  /** A script's {@code PRAGMA foreign_keys}. */
  void set(boolean on) {
    if (!on) {
      mode = Mode.OFF;
    } else if (mode == Mode.OFF || !usual) {
      mode = Mode.BACK_ON;
    }
  }

  /** Gets ready for {@code statement}, which {@code next} follows in its script. */
  void before(Statement statement, @Nullable Statement next) {
    if (mode != Mode.BACK_ON) {
      enforce(usual && mode == Mode.USUAL);
    } else {
      boolean copies =
          next != null
              && statement.startsWith("insert", "into")
              && next.startsWith("drop", "table")
              && !statement.has("conflict");
      enforce(statement.kind() != Kind.SCHEMA && !copies);
    }
  }

  private void enforce(boolean now) {
    if (now != enforced) {
      enforced = now;
      sqlite.connection.enforceForeignKeys(now);
      sqlite.programsChanged();
    }
    // As when keys are off, only the check at the end judges. Turning this off forgets the
    // violations
    // that SQLite has counted, which a statement with keys off may yet mend.
    boolean defer = now && usual && mode == Mode.BACK_ON;
    if (defer != deferred) {
      deferred = defer;
      sqlite.once("PRAGMA defer_foreign_keys = " + defer);
    }
  }

  /** Rows that break a foreign key. Old data may have some, so a rebuild only must add none. */
  int countBroken() {
    try {
      return (int) sqlite.number("SELECT count(*) FROM pragma_foreign_key_check");
    } catch (SqlException e) {
      if (SqlErrors.fromFile(e)) {
        throw e;
      }
      return 0; // The old schema has a bad key, which the rebuild may be about to mend.
    }
  }

  /** Ends a transaction's work. Throws if more rows break a foreign key than {@code before}. */
  void check(int before) {
    sqlite.once("PRAGMA defer_foreign_keys = OFF");
    List<String> example = new ArrayList<>();
    int[] count = {0};
    sqlite.each(
        "PRAGMA foreign_key_check",
        row -> {
          if (count[0]++ == 0) {
            example.add(sqlite.text(row, 0) + " refers to a missing row of " + sqlite.text(row, 2));
          }
        });
    if (count[0] > before) {
      throw SqlErrors.foreignKey(": " + example.get(0));
    }
  }
}
