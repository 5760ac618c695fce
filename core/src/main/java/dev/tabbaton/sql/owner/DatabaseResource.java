package dev.tabbaton.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.calls.Handler;
import dev.tabbaton.calls.Resource;
import dev.tabbaton.calls.Term;
import dev.tabbaton.election.Topic;
import dev.tabbaton.files.Ghosts;
import dev.tabbaton.files.StorageErrors;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sql.wire.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Opens a database for its new owner, recovering from whatever the last one left half done. */
public final class DatabaseResource implements Resource {
  /** Old leftovers are looked for once the first calls have had their answers. */
  private static final double SWEEP_AFTER = 100;

  private final Platform platform;
  private final SqlEngine engine;
  private final Value pragmas;

  /** {@code pragmas} is a list of names and values. */
  public DatabaseResource(Platform platform, SqlEngine engine, Value pragmas) {
    this.pragmas = pragmas;
    this.platform = platform;
    this.engine = engine;
  }

  @Override
  public Topic topic(String name) {
    return Topic.database(name);
  }

  @Override
  public List<String> files() {
    List<String> files = new ArrayList<>(Store.names(Layout.MAIN));
    files.add(Layout.STAGING);
    return files;
  }

  @Override
  public void rehearse() {
    engine.rehearse();
  }

  @Override
  public Promise<Handler> open(Term term) {
    Backups backups = new Backups(platform, engine, pragmas, term);
    // An import that was cut short in its conversion has left its staging file too.
    boolean staged = term.files().get(Layout.STAGING).size() > 0;
    FileSystem system = Objects.requireNonNull(platform.files());
    platform.clock().after(SWEEP_AFTER, () -> system.remove(Layout.OLD_EXPORTS));
    return (staged
            ? remove(system, term.topic().folder() + "/" + Layout.CONVERSION)
            : Promise.done())
        .then(removed -> backups.recover())
        .<Handler>map(db -> new SqlHandler(platform, term, backups, db))
        .recover(
            error -> {
              String what = "Could not open " + term.topic().label() + ": ";
              throw SqlErrors.reworded(SqlErrors.of((RuntimeException) error), what, "");
            });
  }

  private Promise<Void> remove(FileSystem system, String path) {
    return Ghosts.outwait(platform.clock(), new Signal(), () -> system.remove(path))
        .recover(error -> Promise.rejected(StorageErrors.of(error, "remove", path)));
  }
}
