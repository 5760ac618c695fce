package dev.tabbaton.sql;

import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Value;
import org.jspecify.annotations.Nullable;

/**
 * What one call cost, in milliseconds.
 *
 * @param sql without its parameters. A batch has its statements, with a semicolon after each.
 * @param waited for other calls, for an owner, on the way and for the disk's flush
 * @param ran in SQLite
 * @param rows how many it gave
 */
public record StatementEvent(
    String sql, double waited, double ran, int rows, @Nullable Throwable error) {

  /** Null for an import or an export. */
  static @Nullable String sqlOf(Value request) {
    int operation = request.at(0).asInt();
    Value sql = request.at(2);
    if (operation == Op.BATCH) {
      StringBuilder all = new StringBuilder();
      for (int i = 0; i < sql.size(); i += 2) {
        all.append(i == 0 ? "" : "\n").append(sql.at(i).asString()).append(";");
      }
      return all.toString();
    }
    return operation < Op.BEGIN
        ? sql.asString()
        : operation == Op.BEGIN ? "BEGIN" : operation == Op.COMMIT ? "COMMIT" : null;
  }
}
