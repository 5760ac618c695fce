package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Applied;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.files.TypedFile;
import dev.tabbaton.platform.SqlException;

/** Gives SQLite's errors our codes. */
final class SqlErrors {
  private SqlErrors() {}

  /**
   * The error of a call that left nothing behind. A file's I/O error is thrown on, as only the next
   * owner's recovery can tell what it left. So is anything unforeseen.
   */
  static BatonException of(RuntimeException error) {
    if (error instanceof BatonException ours && !TypedFile.isIoError(ours)) {
      return ours.with(Applied.NO);
    }
    if (!(error instanceof SqlException sql)) {
      throw error;
    }
    String name = sql.sqliteCode();
    if (sql.getCause() instanceof BatonException cause) {
      if (cause.code() != Code.QUOTA) {
        throw cause;
      }
      String advice = " To make room, drop a table, or delete rows a hundred at a time.";
      return new BatonException(Code.QUOTA, cause.getMessage() + advice, Applied.NO, name);
    }
    Code code =
        switch (name) {
          case "SQLITE_FULL" -> Code.QUOTA;
          case "SQLITE_TOOBIG", "SQLITE_NOMEM" -> Code.TOO_LARGE;
          case "SQLITE_INTERRUPT" -> Code.TIMEOUT;
          default -> Code.SQL;
        };
    String message =
        code == Code.TIMEOUT
            ? "The SQL was still running at its deadline, and was stopped."
            : String.valueOf(sql.getMessage());
    return new BatonException(code, message, Applied.NO, name);
  }

  /** Whether a file failed, after which the open transaction may have lost pages. */
  static boolean fromFile(RuntimeException error) {
    return error instanceof SqlException && error.getCause() != null;
  }

  /** Whether it needs its statement quoted. A constraint's message is left for apps to match. */
  static boolean isVague(RuntimeException error) {
    return error instanceof SqlException sql
        && !fromFile(sql)
        && (sql.sqliteCode().equals("SQLITE_ERROR") || sql.sqliteCode().equals("SQLITE_INTERRUPT"));
  }

  /** The same error with more words. */
  static BatonException reworded(BatonException error, String before, String after) {
    return new BatonException(
            error.code(), before + error.getMessage() + after, error.applied(), error.sqliteCode())
        .in(error.sql());
  }

  static SqlException interrupted() {
    return new SqlException("SQLITE_INTERRUPT", "interrupted", null);
  }

  static SqlException foreignKey(String detail) {
    return new SqlException(
        "SQLITE_CONSTRAINT_FOREIGNKEY", "FOREIGN KEY constraint failed" + detail, null);
  }
}
