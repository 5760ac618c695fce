package dev.tabbaton.sql;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.RecordFiles;
import dev.tabbaton.internal.owner.OwnerWorker;
import dev.tabbaton.internal.sql.owner.AnyPlacement;
import dev.tabbaton.internal.sql.owner.DatabaseResource;
import dev.tabbaton.internal.sql.owner.Placement;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlEngine;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The worker that holds a database while its tab is the owner. */
public final class DatabaseWorker {
  private DatabaseWorker() {}

  /** Call it as the worker starts. */
  public static void run(Platform worker, SqlEngine engine) {
    load(
        worker, new AnyPlacement(worker, RecordFiles.LARGEST), address -> Promise.resolved(engine));
  }

  /**
   * The same, for an engine that is loaded from {@link DatabaseOptions#engineUrl}.
   *
   * @hidden It is public for the npm package.
   */
  public static void load(
      Platform worker, Placement placement, Function<@Nullable String, Promise<SqlEngine>> loader) {
    OwnerWorker.run(
        worker,
        configuration ->
            loader
                .apply(configuration.at(0).isNull() ? null : configuration.at(0).asString())
                .map(
                    engine ->
                        new DatabaseResource(
                            placement,
                            engine,
                            configuration.at(1),
                            configuration.at(2).asString())));
  }
}
