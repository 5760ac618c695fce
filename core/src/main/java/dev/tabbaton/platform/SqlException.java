package dev.tabbaton.platform;

import org.jspecify.annotations.Nullable;

/** An error from SQLite. If one of its files threw, that is the cause. */
public final class SqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String sqliteCode;

  public SqlException(String sqliteCode, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.sqliteCode = sqliteCode;
  }

  /** The extended name, such as {@code SQLITE_CONSTRAINT_UNIQUE}. */
  public String sqliteCode() {
    return sqliteCode;
  }
}
