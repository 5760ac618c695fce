package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** A {@code sqlite3*}. Each method is the C function that it names. */
public interface SqlConnection {
  /**
   * {@code sqlite3_prepare_v3}, for exactly one statement.
   *
   * @throws SqlException if SQLite refuses it
   */
  SqlStatement prepare(String sql);

  /** The opposite of {@code sqlite3_get_autocommit}. */
  boolean inTransaction();

  /** {@code SQLITE_DBSTATUS_DEFERRED_FKS}: whether a commit would now fail on a foreign key. */
  boolean hasDeferredViolations();

  /**
   * {@code SQLITE_DBCONFIG_ENABLE_FKEY}, which works inside a transaction as the pragma does not.
   */
  void enforceForeignKeys(boolean enforce);

  /**
   * {@code SQLITE_DBCONFIG_DQS_DML} and {@code DQS_DDL}: from now on, a name in double quotes that
   * matches no column is a string. An engine that always takes it so has nothing to do.
   */
  default void allowDoubleQuotedStrings() {}

  /** {@code sqlite3_changes}. */
  int changes();

  /** {@code sqlite3_total_changes}. */
  int totalChanges();

  /** {@code sqlite3_last_insert_rowid}. */
  long lastInsertRowid();

  /** {@code sqlite3_set_last_insert_rowid}. */
  void setLastInsertRowid(long rowid);

  /** {@code sqlite3_create_function}: no arguments, innocuous, and in place of any built-in one. */
  void defineFunction(String name, IntSupplier result);

  /**
   * {@code sqlite3_progress_handler}: a running statement asks now and then whether to stop. Within
   * {@link SqlStatement#run} it may also ask for {@code pause}, and waits unless that has settled.
   */
  void onProgress(BooleanSupplier interrupt, Supplier<Promise<Void>> pause);

  /**
   * A read-only connection to the same database, which must be in WAL mode with normal locking.
   * Each of its transactions sees the last commit that was flushed. Close it before this one.
   */
  SqlConnection openReader();

  /** Finalizes its statements and closes. An open transaction is rolled back. */
  void close();
}
