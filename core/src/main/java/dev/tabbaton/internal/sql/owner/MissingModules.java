package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lets {@code DROP TABLE} remove a virtual table that came with an import, and whose module this
 * build lacks. By itself SQLite drops a virtual table only by way of its module.
 */
final class MissingModules {
  private static final String MISSING = "no such module: ";

  private MissingModules() {}

  /** If {@code statement} drops such a table, puts an ordinary one in its place for it to drop. */
  static void clearWayFor(Sqlite sqlite, Statement statement) {
    if (!statement.startsWith("drop", "table")) {
      return;
    }
    List<String> words = statement.words();
    String name = words.get(words.size() - 1);
    List<Boolean> ownsContent = new ArrayList<>();
    SqlStatement find =
        sqlite.own(
            "SELECT replace(sql, ' ', '') NOT LIKE '%content=%' FROM sqlite_schema"
                + " WHERE type = 'table' AND rootpage = 0 AND name = ? COLLATE NOCASE");
    find.bindText(1, name);
    sqlite.finish(find, row -> ownsContent.add(row.columnDouble(0) != 0));
    String module = ownsContent.isEmpty() ? "" : moduleMissingFor(sqlite, statement);
    if (module.isEmpty()) {
      return;
    }
    String start = "main.\"" + name.replace("\"", "\"\"");
    forget(sqlite, name);
    sqlite.once("CREATE TABLE " + start + "\" (x)");
    // Only a module knows which tables hold its data. Those of any other stay, as ordinary tables.
    if (module.equals("fts3") || module.equals("fts4")) {
      for (String part : Arrays.asList("segments", "segdir", "docsize", "stat", "content")) {
        if (ownsContent.get(0) || !part.equals("content")) {
          sqlite.once("DROP TABLE IF EXISTS " + start + "_" + part + "\"");
        }
      }
    }
  }

  /** Its name in lower case, or empty. Any other error is the statement's own. */
  private static String moduleMissingFor(Sqlite sqlite, Statement statement) {
    try {
      sqlite.connection.prepare(statement.sql()).close();
      return "";
    } catch (SqlException e) {
      String message = String.valueOf(e.getMessage());
      if (!message.startsWith(MISSING)) {
        throw e;
      }
      return Pragmas.firstWord(message.substring(MISSING.length()));
    }
  }

  private static void forget(Sqlite sqlite, String table) {
    int writable = (int) sqlite.number("PRAGMA writable_schema");
    sqlite.once("PRAGMA writable_schema = ON");
    try {
      SqlStatement delete =
          sqlite.own("DELETE FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE");
      delete.bindText(1, table);
      sqlite.finish(delete, row -> {});
    } finally {
      sqlite.forgetSchema();
      sqlite.once("PRAGMA writable_schema = " + writable);
    }
  }
}
