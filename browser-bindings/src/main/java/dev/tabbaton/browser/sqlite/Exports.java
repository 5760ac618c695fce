package dev.tabbaton.browser.sqlite;

import org.teavm.jso.JSMethod;
import org.teavm.jso.JSObject;

/** The raw exports of sqlite3.wasm, which are much faster than the wrappers around them. */
interface Exports extends JSObject {
  @JSMethod("sqlite3_malloc")
  int malloc(int size);

  @JSMethod("sqlite3_free")
  void free(int pointer);

  @JSMethod("sqlite3_open_v2")
  int open(int name, int out, int flags, int vfs);

  @JSMethod("sqlite3_errmsg")
  int errmsg(int db);

  @JSMethod("sqlite3_prepare_v3")
  int prepare(int db, int sql, int length, int flags, int out, int tail);

  @JSMethod("sqlite3_limit")
  int limit(int db, int which, int value);

  @JSMethod("sqlite3_get_autocommit")
  int getAutocommit(int db);

  @JSMethod("sqlite3_db_status")
  int dbStatus(int db, int what, int current, int highest, int reset);

  @JSMethod("sqlite3_changes")
  int changes(int db);

  @JSMethod("sqlite3_total_changes")
  int totalChanges(int db);

  @JSMethod("sqlite3_last_insert_rowid")
  long lastInsertRowid(int db);

  @JSMethod("sqlite3_set_last_insert_rowid")
  void setLastInsertRowid(int db, long rowid);

  @JSMethod("sqlite3_bind_null")
  int bindNull(int statement, int index);

  @JSMethod("sqlite3_bind_int64")
  int bindInt64(int statement, int index, long value);

  @JSMethod("sqlite3_bind_double")
  int bindDouble(int statement, int index, double value);

  @JSMethod("sqlite3_bind_text")
  int bindText(int statement, int index, int text, int length, int destructor);

  @JSMethod("sqlite3_bind_blob")
  int bindBlob(int statement, int index, int blob, int length, int destructor);

  @JSMethod("sqlite3_step")
  int step(int statement);

  @JSMethod("sqlite3_reset")
  int reset(int statement);

  @JSMethod("sqlite3_stmt_status")
  int statementStatus(int statement, int counter, int reset);

  @JSMethod("sqlite3_clear_bindings")
  int clearBindings(int statement);

  @JSMethod("sqlite3_finalize")
  int dispose(int statement);

  @JSMethod("sqlite3_column_count")
  int columnCount(int statement);

  @JSMethod("sqlite3_column_name")
  int columnName(int statement, int column);

  @JSMethod("sqlite3_column_type")
  int columnType(int statement, int column);

  @JSMethod("sqlite3_column_int64")
  long columnInt64(int statement, int column);

  @JSMethod("sqlite3_column_double")
  double columnDouble(int statement, int column);

  @JSMethod("sqlite3_column_blob")
  int columnBlob(int statement, int column);

  @JSMethod("sqlite3_column_bytes")
  int columnBytes(int statement, int column);

  @JSMethod("sqlite3_vfs_find")
  int findVfs(int name);

  @JSMethod("sqlite3_close_v2")
  int close(int db);

  @JSMethod("sqlite3__wasm_db_config_ip")
  int configure(int db, int what, int value, int out);

  @JSMethod("sqlite3_progress_handler")
  void setProgressHandler(int db, int steps, int handler, int argument);

  @JSMethod("sqlite3_create_function_v2")
  int createFunction(
      int db, int name, int count, int flags, int data, int call, int step, int last, int destroy);

  @JSMethod("sqlite3_create_window_function")
  int createWindowFunction(
      int db,
      int name,
      int count,
      int flags,
      int data,
      int step,
      int last,
      int value,
      int inverse,
      int destroy);

  @JSMethod("sqlite3_create_collation")
  int createCollation(int db, int name, int encoding, int data, int compare);

  @JSMethod("sqlite3_user_data")
  int userData(int context);

  @JSMethod("sqlite3_aggregate_context")
  int aggregateContext(int context, int bytes);

  @JSMethod("sqlite3_value_type")
  int valueType(int value);

  @JSMethod("sqlite3_value_int64")
  long valueInt64(int value);

  @JSMethod("sqlite3_value_double")
  double valueDouble(int value);

  @JSMethod("sqlite3_value_text")
  int valueText(int value);

  @JSMethod("sqlite3_value_blob")
  int valueBlob(int value);

  @JSMethod("sqlite3_value_bytes")
  int valueBytes(int value);

  @JSMethod("sqlite3_result_int64")
  void resultInt64(int context, long value);

  @JSMethod("sqlite3_result_double")
  void resultDouble(int context, double value);

  @JSMethod("sqlite3_result_text")
  void resultText(int context, int text, int length, int destructor);

  @JSMethod("sqlite3_result_blob")
  void resultBlob(int context, int blob, int length, int destructor);

  @JSMethod("sqlite3_result_error")
  void resultError(int context, int text, int length);
}
