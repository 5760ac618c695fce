package dev.tabbaton.async;

import org.jspecify.annotations.Nullable;

/** Every error of the library's own. JavaScript sees it as {@code BatonError}. */
public final class BatonException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong. The names are part of the API and of the wire format. */
  public enum Code {
    TIMEOUT,
    LOCK_LOST,
    OWNER_LOST,
    FILE_BUSY,
    QUOTA,
    STORAGE_UNAVAILABLE,
    STORAGE_CLEARED,
    OUTDATED,
    CLOSED,
    SQL,
    MISUSE,
    TOO_LARGE,
    WORKER_FAILED
  }

  /** Whether a rejected call changed any data. */
  public enum Applied {
    NO,
    UNKNOWN
  }

  boolean caught;

  private final Code code;
  private final @Nullable Applied applied;
  private final @Nullable String sqliteCode;
  private @Nullable String sql;

  public BatonException(Code code, String message) {
    this(code, message, null, null);
  }

  public BatonException(
      Code code, String message, @Nullable Applied applied, @Nullable String sqliteCode) {
    super(message);
    this.code = code;
    this.applied = applied;
    this.sqliteCode = sqliteCode;
  }

  /** Whether {@code error} is one of these, with this code. */
  public static boolean is(@Nullable Throwable error, Code code) {
    return error instanceof BatonException ours && ours.code == code;
  }

  public Code code() {
    return code;
  }

  /**
   * Whether a promise has given it to {@link Promise#recover} or {@link Promise#listen}.
   *
   * @hidden It is public for transactions.
   */
  public boolean wasCaught() {
    return caught;
  }

  /** Null unless the call could have changed data. */
  public @Nullable Applied applied() {
    return applied;
  }

  /** SQLite's extended name, such as {@code SQLITE_CONSTRAINT_UNIQUE}, if SQLite raised it. */
  public @Nullable String sqliteCode() {
    return sqliteCode;
  }

  /** Which statement failed, if the call had several. Never its parameters. */
  public @Nullable String sql() {
    return sql;
  }

  /**
   * Sets {@link #sql}, on an error that has not been given to anybody yet.
   *
   * @hidden It is public for the owner.
   */
  public BatonException in(@Nullable String statement) {
    sql = statement;
    return this;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The same error, saying whether its call took effect. */
  public BatonException with(Applied outcome) {
    BatonException same = new BatonException(code, getMessage(), outcome, sqliteCode);
    same.initCause(getCause());
    return same.in(sql);
  }
}
