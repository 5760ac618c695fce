package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a UTF-16 database into an empty UTF-8 one.
 *
 * <p>The source is opened as if it were UTF-8, so SQLite walks its tables and hands over text as
 * the bytes that are stored. It cannot parse the schema, which is therefore replaced with plain
 * tables on the same pages.
 */
final class Utf16Copy {
  /** The value of a column that was added after its row. No UTF-16 text is one byte long. */
  private static final String ABSENT = "'?'";

  private record Entry(String type, String name, String table, long root, String sql) {}

  /** {@code fields} of {@code standIn} go into the {@code columns} of the table {@code name}. */
  private record Table(String name, String standIn, List<String> fields, List<String> columns) {}

  private final Sqlite source;
  private final Sqlite target;
  private final int high;

  Utf16Copy(Sqlite source, Sqlite target, boolean bigEndian) {
    this.source = source;
    this.target = target;
    high = bigEndian ? 0 : 1;
  }

  void run() {
    List<Entry> schema = new ArrayList<>();
    source.each(
        "SELECT * FROM sqlite_schema WHERE sql NOT NULL",
        row ->
            schema.add(
                new Entry(
                    text(row, 0), text(row, 1), text(row, 2), row.columnLong(3), text(row, 4))));
    source.once("DELETE FROM sqlite_schema");
    target.once("PRAGMA writable_schema = ON");
    target.once("PRAGMA ignore_check_constraints = ON");
    target.connection.allowDoubleQuotedStrings();
    target.begin();
    List<Table> tables = new ArrayList<>();
    for (Entry entry : schema) {
      if (entry.root == 0) {
        // Declared like this, a trigger does not fire and a virtual table makes no tables.
        declare(target, entry);
      } else if (!Pragmas.firstWord(entry.sql).equals("create")) {
        throw new SqlException("SQLITE_CORRUPT", "the file's schema is damaged.", null);
      } else {
        if (target.number("SELECT 1 FROM sqlite_schema WHERE name = " + quoted(entry.name, "'"))
            == 0) {
          target.once(entry.sql);
        }
        if (entry.type.equals("table")) {
          // The counters go in first, so that inserts find them and add none.
          tables.add(entry.name.equals("sqlite_sequence") ? 0 : tables.size(), standIn(entry));
        }
      }
    }
    source.once("PRAGMA writable_schema = RESET");
    tables.forEach(this::copy);
    for (String pragma : List.of("PRAGMA user_version", "PRAGMA application_id")) {
      target.once(pragma + " = " + (int) source.number(pragma));
    }
    target.commit();
  }

  /** Declares a table in the source with one column for each field that its rows store. */
  private Table standIn(Entry entry) {
    String name = quoted(entry.name, "'");
    boolean keyed = target.number("SELECT wr FROM pragma_table_list(" + name + ")") != 0;
    String all = "pragma_table_xinfo(" + name + ") AS c";
    List<String> stored = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    target.each(
        "SELECT c.name, hidden FROM "
            + (keyed
                ? "pragma_index_xinfo(" + name + ") JOIN " + all + " USING (cid) ORDER BY seqno"
                : all + " WHERE hidden <> 2 ORDER BY cid"),
        column -> {
          String field = "f" + stored.size();
          stored.add(field + " DEFAULT " + ABSENT);
          if (column.columnDouble(1) == 0) {
            fields.add(field);
            columns.add(quoted(target.text(column, 0), "\""));
          }
        });
    if (!keyed) {
      // Of two names for the rowid, the later one counts. An INTEGER PRIMARY KEY is stored as NULL.
      target.each(
          "SELECT * FROM (VALUES ('rowid'), ('_rowid_'), ('oid')) WHERE column1 NOT IN (SELECT lower(name) FROM "
              + all
              + ") LIMIT 1",
          alias -> {
            fields.add("rowid");
            columns.add(target.text(alias, 0));
          });
    }
    String standIn = "t" + entry.root;
    String sql =
        "CREATE TABLE "
            + standIn
            + " ("
            + String.join(", ", stored)
            + (keyed ? ", PRIMARY KEY (f0)) WITHOUT ROWID" : ")");
    declare(source, new Entry("table", standIn, standIn, entry.root, sql));
    return new Table(quoted(entry.name, "\""), standIn, fields, columns);
  }

  private void copy(Table table) {
    int count = table.fields.size();
    source.each(
        "SELECT " + String.join(", ", table.fields) + " FROM " + table.standIn,
        row -> {
          List<Integer> present = new ArrayList<>();
          StringBuilder names = new StringBuilder();
          for (int i = 0; i < count; i++) {
            if (row.columnType(i) != SqlStatement.TEXT || row.columnSize(i) != 1) {
              names.append(present.isEmpty() ? "" : ", ").append(table.columns.get(i));
              present.add(i);
            }
          }
          String values = ") VALUES (?" + ", ?".repeat(Math.max(0, present.size() - 1)) + ")";
          SqlStatement insert = target.own("INSERT INTO " + table.name + " (" + names + values);
          for (int i = 0; i < present.size(); i++) {
            bind(insert, i + 1, row, present.get(i));
          }
          target.finish(insert, none -> {});
        });
  }

  private void bind(SqlStatement insert, int at, SqlStatement row, int column) {
    switch (row.columnType(column)) {
      case SqlStatement.INTEGER -> insert.bindLong(at, row.columnLong(column));
      case SqlStatement.FLOAT -> insert.bindDouble(at, row.columnDouble(column));
      case SqlStatement.TEXT -> insert.bindText(at, text(row, column));
      case SqlStatement.BLOB -> insert.bindBlob(at, Sqlite.bytes(row, column));
      default -> insert.bindNull(at);
    }
  }

  private String text(SqlStatement row, int column) {
    byte[] bytes = Sqlite.bytes(row, column);
    char[] units = new char[bytes.length / 2];
    for (int i = 0; i < units.length; i++) {
      units[i] = (char) (bytes[2 * i + high] << 8 | (bytes[2 * i + 1 - high] & 0xFF));
    }
    return new String(units);
  }

  private static void declare(Sqlite sqlite, Entry entry) {
    SqlStatement insert = sqlite.own("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)");
    insert.bindText(1, entry.type);
    insert.bindText(2, entry.name);
    insert.bindText(3, entry.table);
    insert.bindLong(4, entry.root);
    insert.bindText(5, entry.sql);
    sqlite.finish(insert, none -> {});
  }

  private static String quoted(String text, String quote) {
    return quote + text.replace(quote, quote + quote) + quote;
  }
}
