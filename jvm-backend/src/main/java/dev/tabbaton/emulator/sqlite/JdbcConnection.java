package dev.tabbaton.emulator.sqlite;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.internal.Coroutine;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Killed;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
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

  private final boolean writes;
  private Supplier<Promise<Void>> pause = Promise::done;

  /** The statement that is running on a thread of its own, and whether it is to stop. */
  private @Nullable Coroutine driven;

  private boolean stopDriven;
  private boolean paused;

  /**
   * For a reader: the commit that it sees, and whether a statement or transaction holds it to that.
   */
  private byte @Nullable [] snapshot;

  boolean pinned;

  JdbcConnection(Context context, WalStore store, boolean writes) {
    this.writes = writes;
    this.context = context;
    this.store = store;
    context.onDeath(this::die);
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
            if (stepping && driven != null) {
              if (!stopDriven) {
                driven.pause();
              }
              return stopDriven ? 1 : 0;
            }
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
    if (inTransaction == null || paused) {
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
  public void onProgress(BooleanSupplier shouldInterrupt, Supplier<Promise<Void>> endOfPause) {
    interrupt = shouldInterrupt;
    pause = endOfPause;
  }

  @Override
  public SqlConnection openReader() {
    return new JdbcConnection(context, store, false);
  }

  boolean canPause() {
    return context.world().hasPromiseIntegration();
  }

  /**
   * Has settled, unless the statement is to pause here. Until it does, any use of this connection
   * is an error.
   */
  Promise<Void> pause() {
    Promise<Void> over = canPause() ? pause.get() : Promise.done();
    if (over.isSettled()) {
      return over;
    }
    context.world().count(writes ? "a write pauses" : "a read pauses");
    paused = true;
    return over.always(() -> paused = false);
  }

  /** Runs {@code steps}, which pause and stop as the connection's user says. */
  Promise<Void> drive(Runnable steps) {
    Coroutine coroutine = new Coroutine(steps);
    driven = coroutine;
    stopDriven = false;
    return Promise.loop(
        () -> {
          boolean ended = true;
          try {
            ended = coroutine.resume();
          } finally {
            driven = ended ? null : coroutine;
          }
          if (ended) {
            return Promise.resolved(false);
          }
          context.spend(1);
          return pause()
              .map(
                  over -> {
                    stopDriven = interrupt.getAsBoolean();
                    return true;
                  });
        });
  }

  /** A reader takes up the last commit as a statement begins, unless it is in a transaction. */
  void beforeStatement() {
    ready();
    if (!writes && !pinned) {
      if (snapshot != store.image()) {
        load();
      }
      pinned = true;
      store.readers++;
    }
  }

  void afterReset() {
    if (pinned && !inTransaction()) {
      pinned = false;
      store.readers--;
    }
  }

  private void die() {
    Coroutine running = driven;
    if (running != null && !running.isRunning()) {
      stopDriven = true;
      try {
        running.resume();
      } catch (RuntimeException | Killed ignored) {
        // Nobody is left to hear of it.
      }
    }
    free();
  }

  @Override
  public void close() {
    if (!closed) {
      free();
      if (writes && generation > 0) {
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
    if (paused) {
      throw new AssertionError("A connection was used while its statement was paused.");
    }
    if (generation == 0) {
      if (writes) {
        onFiles(store::recover);
      }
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

  /** Whether a call to SQLite would wait for ever, for a statement that is paused. */
  boolean isParked() {
    return paused && driven != null && !Thread.holdsLock(sqlite.db);
  }

  /** {@code sqlite3_reset}, which commits a write that was left before its last row. */
  void reset(long statement) {
    stepping = true;
    sqlite.db.reset(statement);
    stepping = false;
  }

  /** Stores what has just been committed, if anything has. */
  void persist() {
    if (committed && !writes) {
      committed = false;
      load();
      throw new SqlException("SQLITE_READONLY", "attempt to write a readonly database", null);
    } else if (committed) {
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
    snapshot = store.image();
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
      store.readers -= pinned ? 1 : 0;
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
