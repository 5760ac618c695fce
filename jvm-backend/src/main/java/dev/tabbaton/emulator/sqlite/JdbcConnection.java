package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteCommitListener;

/** A connection in memory that stores each commit, and undoes one that it cannot store. */
final class JdbcConnection implements SqlConnection {
  private static final int INSTRUCTIONS_PER_MILLISECOND = 1000;
  private static final String VIOLATIONS = "SELECT count(*) FROM pragma_foreign_key_check";

  final Sqlite sqlite = new Sqlite();

  /** Grows each time the image is loaded, which finalizes every statement. */
  int generation;

  /** Null when only SQLite knows. */
  @Nullable Boolean inTransaction = false;

  boolean committed;
  boolean mayDefer;
  boolean flushes = true;
  final Seams seams = new Seams(sqlite);
  private final Context context;
  private final WalStore store;
  private final RowidSetter rowids = new RowidSetter(sqlite);
  private BooleanSupplier interrupt = () -> false;
  private @Nullable Throwable thrownInCallback;
  private boolean stepping;
  private boolean closed;

  JdbcConnection(Context context, WalStore store) {
    this.context = context;
    this.store = store;
    context.onDeath(this::free);
    sqlite.db.addCommitListener(
        new SQLiteCommitListener() {
          @Override
          public void onCommit() {
            committed |= stepping;
          }

          @Override
          public void onRollback() {
            committed = false;
          }
        });
    ProgressHandler handler =
        new ProgressHandler() {
          @Override
          protected int progress() {
            return stepping && isInterrupted() ? 1 : 0;
          }
        };
    sqlite.run(() -> sqlite.db.register_progress_handler(INSTRUCTIONS_PER_MILLISECOND, handler));
    SqlFunction.define(sqlite, "random", () -> context.world().random().nextLong());
    defineFunction("changes", this::changes);
    defineFunction("total_changes", this::totalChanges);
  }

  @Override
  public SqlStatement prepare(String sql) {
    ready();
    return new JdbcStatement(this, sql);
  }

  @Override
  public boolean inTransaction() {
    if (inTransaction == null) {
      ready();
      inTransaction = !sqlite.attempt("BEGIN");
      if (!inTransaction) {
        sqlite.attempt("ROLLBACK");
      }
    }
    return inTransaction;
  }

  /** Like SQLite's own counter, it asks whether there are more violations than at the start. */
  @Override
  public boolean hasDeferredViolations() {
    if (!mayDefer || !inTransaction() || sqlite.scalar("SELECT * FROM pragma_foreign_keys") == 0) {
      return false;
    }
    long now = sqlite.scalar(VIOLATIONS);
    if (now == 0) {
      return false;
    }
    Sqlite before = new Sqlite();
    try {
      before.load(store.image());
      return now > before.scalar(VIOLATIONS);
    } finally {
      before.close();
    }
  }

  @Override
  public void enforceForeignKeys(boolean enforce) {
    ready();
    Runnable change = () -> sqlite.run(() -> sqlite.db._exec("PRAGMA foreign_keys = " + enforce));
    if (inTransaction()) {
      seams.around(change);
    } else {
      change.run();
    }
  }

  @Override
  public int changes() {
    return rowids.changes();
  }

  @Override
  public int totalChanges() {
    return rowids.totalChanges();
  }

  @Override
  public long lastInsertRowid() {
    ready();
    return rowids.get();
  }

  @Override
  public void setLastInsertRowid(long rowid) {
    ready();
    rowids.set(rowid);
  }

  @Override
  public void defineFunction(String name, IntSupplier result) {
    SqlFunction.define(sqlite, name, result::getAsInt);
  }

  @Override
  public void onProgress(BooleanSupplier shouldInterrupt) {
    interrupt = shouldInterrupt;
  }

  @Override
  public void close() {
    if (!closed) {
      free();
      if (generation > 0) {
        store.tryCheckpoint();
      }
    }
  }

  boolean isClosed() {
    return closed;
  }

  /** Reads the files, the first time. */
  void ready() {
    if (!context.stopIfDead() || closed) {
      throw new SqlException("SQLITE_MISUSE", "The connection is closed.", null);
    }
    if (generation == 0) {
      onFiles(store::recover);
      load();
      mayDefer = contains(store.image(), "deferred");
    }
  }

  /** {@code sqlite3_step}. What a callback threw, a kill included, is thrown from here. */
  int step(long statement) {
    stepping = true;
    int code = sqlite.db.step(statement);
    stepping = false;
    Throwable thrown = thrownInCallback;
    thrownInCallback = null;
    if (!context.isAlive()) {
      free();
    }
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown != null) {
      throw (RuntimeException) thrown;
    }
    return code;
  }

  /** {@code sqlite3_reset}, which commits a write that was left before its last row. */
  void reset(long statement) {
    stepping = true;
    sqlite.db.reset(statement);
    stepping = false;
  }

  /** Stores what has just been committed, if anything has. */
  void persist() {
    if (committed) {
      committed = false;
      byte[] next = sqlite.call(() -> sqlite.db.serialize("main"));
      try {
        onFiles(() -> store.commit(next, flushes));
      } catch (SqlException e) {
        load();
        throw e;
      }
    }
  }

  /** Finishes the end of a transaction that SQLite itself may know only the last part of. */
  void afterStatement() {
    if (seams.exist() && !inTransaction()) {
      seams.clear();
      if (!committed) {
        load();
      }
    }
    persist();
  }

  int framesInLog() {
    return store.frames();
  }

  void checkpoint() {
    onFiles(store::checkpoint);
  }

  private void load() {
    inTransaction = false;
    // A database that starts as SQLite's own can still be given a page size and auto_vacuum.
    if (generation++ > 0 || store.image().length > 0) {
      sqlite.load(store.image());
    }
  }

  private boolean isInterrupted() {
    try {
      context.spend(1);
      return interrupt.getAsBoolean();
    } catch (RuntimeException | Error e) {
      thrownInCallback = e;
      return true;
    }
  }

  private void free() {
    if (!closed && !stepping) {
      closed = true;
      sqlite.close();
    }
  }

  private static boolean contains(byte[] image, String word) {
    for (int at = 0, matched = 0; at < image.length; at++) {
      matched = (image[at] | 32) == word.charAt(matched) ? matched + 1 : 0;
      if (matched == word.length()) {
        return true;
      }
    }
    return false;
  }

  private static void onFiles(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      boolean full =
          PlatformException.is(e, PlatformException.QUOTA_EXCEEDED)
              || PlatformException.is(e, "NS_ERROR_FILE_NO_DEVICE_SPACE")
              || BatonException.is(e, BatonException.Code.QUOTA);
      throw full
          ? new SqlException("SQLITE_FULL", "database or disk is full", e)
          : new SqlException("SQLITE_IOERR", "disk I/O error", e);
    }
  }
}
