package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  /** Past this many statements, it is cheaper to check every table than to work out which. */
  private static final int MOST_WRITES = 32;

  private static final String COUNT = "SELECT count(*) FROM pragma_foreign_key_check";

  Mode mode = Mode.USUAL;

  private final Sqlite sqlite;
  private final Dependencies dependencies;
  private final boolean usual;
  private boolean enforced;
  private boolean deferred;

  /**
   * Names among which are all the tables that may have changed while keys were not enforced at
   * once.
   */
  private final Set<String> touched = new HashSet<>();

  private int writes;

  ForeignKeys(Sqlite sqlite, Dependencies dependencies) {
    this.sqlite = sqlite;
    this.dependencies = dependencies;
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
    touched.clear();
    writes = 0;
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
              && !statement.words().contains("conflict");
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
    // violations that SQLite has counted, which a statement with keys off may yet mend.
    boolean defer = now && usual && mode == Mode.BACK_ON;
    if (defer != deferred) {
      deferred = defer;
      sqlite.once("PRAGMA defer_foreign_keys = " + defer);
    }
  }

  /**
   * A statement has run. Making something new, or adding a column that refers to nothing, can break
   * no key.
   */
  void after(Prepared done, boolean changedRows) {
    Statement text = done.text;
    if (!usual || mode == Mode.USUAL || touched.contains(Dependencies.ANY)) {
      return;
    } else if (changedRows && ++writes <= MOST_WRITES) {
      touched.addAll(dependencies.of(done));
    } else if (changedRows || text.startsWith("drop", "index")) {
      touched.add(Dependencies.ANY); // An index may have been a parent's key.
    } else if (text.startsWith("drop", "table") || text.startsWith("alter")) {
      List<String> words = text.words();
      if (!words.subList(0, Math.min(6, words.size())).contains("add")
          || words.contains("references")
          || words.contains("rename")
          || words.contains("drop")) {
        touched.addAll(words);
      }
    }
  }

  /**
   * Ends a transaction's work. Old data may break some keys, so it throws only if more are broken
   * than before.
   */
  void check() {
    sqlite.once("PRAGMA defer_foreign_keys = OFF");
    List<String> examples = new ArrayList<>();
    for (String table : suspects()) {
      SqlStatement first =
          sqlite.own("SELECT \"table\", parent FROM pragma_foreign_key_check(?) LIMIT 1");
      first.bindText(1, table);
      sqlite.finish(
          first,
          row ->
              examples.add(
                  sqlite.text(row, 0) + " refers to a missing row of " + sqlite.text(row, 1)));
    }
    if (!examples.isEmpty() && sqlite.number(COUNT) > countBefore()) {
      throw SqlErrors.foreignKey(": " + examples.get(0));
    }
  }

  /** The tables with a key at either end of which something has changed. */
  private List<String> suspects() {
    boolean all = touched.contains(Dependencies.ANY) || touched.contains("sqlite_schema");
    List<String> children = new ArrayList<>();
    if (!touched.isEmpty()) {
      sqlite.each(
          "SELECT lower(s.name), lower(k.\"table\") FROM sqlite_schema AS s, pragma_foreign_key_list(s.name) AS k"
              + " WHERE s.type = 'table' AND s.rootpage > 0",
          row -> {
            String child = sqlite.text(row, 0);
            if ((all || touched.contains(child) || touched.contains(sqlite.text(row, 1)))
                && !children.contains(child)) {
              children.add(child);
            }
          });
    }
    return children;
  }

  /** A reader sees the database as it was before the open transaction. */
  private double countBefore() {
    Sqlite before = sqlite.openReader();
    try {
      return before.number(COUNT);
    } catch (SqlException e) {
      if (SqlErrors.fromFile(e)) {
        throw e;
      }
      return 0; // The old schema has a bad key, which the transaction has mended.
    } finally {
      before.connection.close();
    }
  }
}
