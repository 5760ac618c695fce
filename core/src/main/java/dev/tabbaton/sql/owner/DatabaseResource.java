package dev.tabbaton.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.calls.Handler;
import dev.tabbaton.calls.Resource;
import dev.tabbaton.calls.Term;
import dev.tabbaton.election.Topic;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sql.wire.Layout;
import java.util.ArrayList;
import java.util.List;

/** Opens a database for its new owner, recovering from whatever the last one left half done. */
public final class DatabaseResource implements Resource {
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
    return Promise.attempt(backups::recover)
        .<Handler>map(db -> new SqlHandler(platform, term, backups, db))
        .recover(
            error -> {
              String what = "Could not open " + term.topic().label() + ": ";
              throw SqlErrors.reworded(SqlErrors.of((RuntimeException) error), what, "");
            });
  }
}
