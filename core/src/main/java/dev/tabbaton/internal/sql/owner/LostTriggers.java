package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.owner.Session;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Values;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client of the triggers that went with a table which its transaction rebuilt. Tools that
 * write such scripts do not know of triggers, and a full-text index then silently misses new rows.
 */
final class LostTriggers {
  private record Trigger(String name, String table, String lowerCaseTable) {}

  private final Sqlite sqlite;
  private final Values values;

  /**
   * By name in lower case, as they were before the transaction first dropped or altered a table.
   */
  private final Map<String, Trigger> expected = new LinkedHashMap<>();

  private @Nullable Session session;

  LostTriggers(Sqlite sqlite, Values values) {
    this.sqlite = sqlite;
    this.values = values;
  }

  void before(Statement statement, Session from) {
    if (statement.startsWith("drop", "trigger")) {
      expected.remove(statement.subject());
    } else if (session == null
        && (statement.startsWith("drop", "table") || statement.startsWith("alter"))) {
      session = from;
      sqlite.each(
          "SELECT lower(name), name, tbl_name, lower(tbl_name) FROM sqlite_schema WHERE type = 'trigger'",
          row ->
              expected.put(
                  sqlite.text(row, 0),
                  new Trigger(sqlite.text(row, 1), sqlite.text(row, 2), sqlite.text(row, 3))));
    }
  }

  void committed() {
    if (session != null && !expected.isEmpty()) {
      names("trigger").forEach(expected::remove);
      Set<String> tables = names("table");
      for (Trigger lost : expected.values()) {
        if (tables.contains(lost.lowerCaseTable)) {
          String warning =
              "The table \""
                  + lost.table
                  + "\" was rebuilt, which dropped its trigger \""
                  + lost.name
                  + "\". Create the trigger again, or drop it first if it is no longer wanted.";
          session.emit(values.list().add(Op.WARNING).add(0).add(warning));
        }
      }
    }
    forget();
  }

  void forget() {
    expected.clear();
    session = null;
  }

  private Set<String> names(String type) {
    Set<String> names = new HashSet<>();
    sqlite.each(
        "SELECT lower(name) FROM sqlite_schema WHERE type = '" + type + "'",
        row -> names.add(sqlite.text(row, 0)));
    return names;
  }
}
