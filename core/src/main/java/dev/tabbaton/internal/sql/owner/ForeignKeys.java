package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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

  private static final String BROKEN = "pragma_foreign_key_check(?, 'main')";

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
      if (!addsAColumn(words)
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
    boolean all = touched.contains(Dependencies.ANY) || touched.contains("sqlite_schema");
    if (!touched.isEmpty()) {
      for (String table : children(sqlite, name -> all || touched.contains(name))) {
        askAbout(
            sqlite,
            table,
            "SELECT \"table\" || ' refers to a missing row of ' || parent FROM "
                + BROKEN
                + " LIMIT 1",
            row -> examples.add(sqlite.text(row, 0)));
      }
    }
    if (!examples.isEmpty() && countBroken(sqlite) > countBefore()) {
      throw SqlErrors.foreignKey(": " + examples.get(0));
    }
  }

  /** The tables with a key that has such a table at either end. */
  private static Set<String> children(Sqlite of, Predicate<String> isConcerned) {
    Set<String> children = new LinkedHashSet<>();
    of.each(
        "SELECT lower(s.name), lower(k.\"table\") FROM sqlite_schema AS s, pragma_foreign_key_list(s.name, 'main') AS k"
            + " WHERE s.type = 'table' AND s.rootpage > 0",
        row -> {
          String child = of.text(row, 0);
          if (isConcerned.test(child) || isConcerned.test(of.text(row, 1))) {
            children.add(child);
          }
        });
    return children;
  }

  private static double countBroken(Sqlite of) {
    double[] count = {0};
    for (String table : children(of, any -> true)) {
      askAbout(of, table, "SELECT count(*) FROM " + BROKEN, row -> count[0] += row.columnDouble(0));
    }
    return count[0];
  }

  /** SQLite cannot check a table with a key whose parent's columns are not unique, so it passes. */
  private static void askAbout(Sqlite of, String table, String sql, Consumer<SqlStatement> onRow) {
    SqlStatement question = of.own(sql);
    question.bindText(1, table);
    try {
      of.finish(question, onRow);
    } catch (SqlException e) {
      if (!String.valueOf(e.getMessage()).contains("foreign key mismatch")) {
        throw e;
      }
    }
  }

  /** A reader sees the database as it was before the open transaction. */
  private double countBefore() {
    Sqlite before = sqlite.openReader();
    try {
      return countBroken(before);
    } finally {
      before.connection.close();
    }
  }

  /** Whether ADD is among the words up to an ALTER TABLE's verb. */
  private static boolean addsAColumn(List<String> words) {
    boolean found = false;
    for (int i = 0; i < Math.min(6, words.size()); i++) {
      found |= words.get(i).equals("add");
    }
    return found;
  }
}
