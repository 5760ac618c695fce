package dev.tabbaton.e2e.sqlite;

import dev.tabbaton.testing.Tab;
import org.openqa.selenium.json.Json;

/** Runs SQL in a tab. */
final class Sql {
  static final String PAGE = "sqlite/page.js";
  static final String MANUAL = PAGE + "?manual";
  static final String TOO_HEAVY = "its interpreter is too slow for this much SQL";

  private Sql() {}

  static void exec(Tab tab, String script) {
    tab.eval("db.exec(%s)".formatted(js(script)));
  }

  /** The rows, as the sqlite3 shell prints them. */
  static String print(Tab tab, String query) {
    return (String) tab.eval("print(%s)".formatted(js(query)));
  }

  /** "ok", or the error that a JavaScript promise rejects with, as "CODE SQLITE_CODE: message". */
  static String outcome(Tab tab, String promise) {
    return (String) tab.eval("outcome(%s)".formatted(promise));
  }

  static String js(Object value) {
    return new Json().toJson(value);
  }
}
