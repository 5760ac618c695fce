package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Wait;
import dev.tabbaton.internal.sql.wire.Layout;
import dev.tabbaton.platform.Worker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a tab joins a database.
 *
 * @param workers starts a worker that calls {@link DatabaseWorker#run}; without it, this caller
 *     never becomes the owner
 * @param migrations entry n takes the schema to version n + 1; null works with any version
 * @param pragmas applied each time this tab's worker opens the database
 * @param timeout each call's deadline unless it has its own, in milliseconds
 * @param idleLimit how long this tab's transactions may sit idle while others wait
 * @param engineUrl where the worker finds sqlite3.wasm, if not beside its script
 * @param storage {@code opfs}, {@code indexeddb} or {@code auto}
 */
public record DatabaseOptions(
    Worker.@Nullable Factory workers,
    @Nullable List<Migration> migrations,
    Map<String, String> pragmas,
    double timeout,
    double idleLimit,
    @Nullable String engineUrl,
    String storage) {

  public static DatabaseOptions of(Worker.@Nullable Factory workers) {
    return new DatabaseOptions(
        workers, null, new HashMap<>(), Wait.DEFAULT.timeout(), 5_000, null, Layout.OPFS);
  }

  public DatabaseOptions withMigrations(List<Migration> steps) {
    return new DatabaseOptions(workers, steps, pragmas, timeout, idleLimit, engineUrl, storage);
  }

  /**
   * Where a new database is made: in {@code opfs}, in {@code indexeddb}, or with {@code auto} in
   * the second where the first cannot be used.
   */
  public DatabaseOptions withStorage(String place) {
    if (!List.of(Layout.OPFS, Layout.INDEXED_DB, Layout.AUTO).contains(place)) {
      throw new BatonException(
          BatonException.Code.MISUSE,
          "The storage must be opfs, indexeddb or auto, not " + place + ".");
    }
    return new DatabaseOptions(workers, migrations, pragmas, timeout, idleLimit, engineUrl, place);
  }

  public DatabaseOptions withPragmas(Map<String, String> settings) {
    return new DatabaseOptions(
        workers, migrations, settings, timeout, idleLimit, engineUrl, storage);
  }

  public DatabaseOptions withTimeout(double milliseconds) {
    return new DatabaseOptions(
        workers, migrations, pragmas, milliseconds, idleLimit, engineUrl, storage);
  }

  public DatabaseOptions withTimeout(Duration time) {
    return withTimeout(Wait.millis(time));
  }

  public DatabaseOptions withIdleLimit(Duration time) {
    return withIdleLimit(Wait.millis(time));
  }

  public DatabaseOptions withIdleLimit(double milliseconds) {
    return new DatabaseOptions(
        workers, migrations, pragmas, timeout, milliseconds, engineUrl, storage);
  }
}
