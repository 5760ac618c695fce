package dev.tabbaton.sql;

import dev.tabbaton.async.Wait;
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
 */
public record DatabaseOptions(
    Worker.@Nullable Factory workers,
    @Nullable List<Migration> migrations,
    Map<String, String> pragmas,
    double timeout,
    double idleLimit,
    @Nullable String engineUrl) {

  public static DatabaseOptions of(Worker.@Nullable Factory workers) {
    return new DatabaseOptions(workers, null, new HashMap<>(), Wait.DEFAULT.timeout(), 5_000, null);
  }

  public DatabaseOptions withMigrations(List<Migration> steps) {
    return new DatabaseOptions(workers, steps, pragmas, timeout, idleLimit, engineUrl);
  }

  public DatabaseOptions withPragmas(Map<String, String> settings) {
    return new DatabaseOptions(workers, migrations, settings, timeout, idleLimit, engineUrl);
  }

  public DatabaseOptions withTimeout(double milliseconds) {
    return new DatabaseOptions(workers, migrations, pragmas, milliseconds, idleLimit, engineUrl);
  }

  public DatabaseOptions withTimeout(Duration time) {
    return withTimeout(Wait.millis(time));
  }

  public DatabaseOptions withIdleLimit(Duration time) {
    return withIdleLimit(Wait.millis(time));
  }

  public DatabaseOptions withIdleLimit(double milliseconds) {
    return new DatabaseOptions(workers, migrations, pragmas, timeout, milliseconds, engineUrl);
  }
}
