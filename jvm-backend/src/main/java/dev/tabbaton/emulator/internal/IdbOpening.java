package dev.tabbaton.emulator.internal;

import dev.tabbaton.emulator.model.Trace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open or a delete at the head of its database's queue. */
public final class IdbOpening {
  /** In place of a version: whichever the database has. */
  public static final long CURRENT = 0;

  /** In place of a version: delete it. */
  public static final long DELETE = -1;

  private final IdbConnection connection;
  private final IdbDatabase database;
  private long version;

  /** The other connections that have yet to handle versionchange. Null until they are told. */
  private @Nullable Set<IdbConnection> unheard;

  private boolean blocked;
  private @Nullable IdbTransaction upgrade;

  public IdbOpening(IdbConnection connection, long version) {
    this.connection = connection;
    this.database = connection.database;
    this.version = version;
  }

  /** Goes as far as it can, and returns whether it is done. */
  boolean advance() {
    if (upgrade != null) {
      return !database.transactions.contains(upgrade) && finishUpgrade(upgrade.isCommitted());
    }
    if (!connection.context.isAlive()) {
      return true;
    }
    if (version == CURRENT) {
      version = Math.max(1, database.version);
    }
    if (version == database.version) {
      database.connections.add(connection);
      connection.tell("opened", connection, version);
      return true;
    }
    if (version != DELETE && version < database.version) {
      connection.tell(
          "failed",
          "VersionError",
          "Version " + version + " is below the database's " + database.version + ".");
      return true;
    }
    if (!othersHaveClosed()) {
      return false;
    }
    if (version == DELETE) {
      connection.tell("deleted", database.delete(connection.context));
      return true;
    }
    String change = " from version " + database.version + " to " + version;
    database
        .world
        .trace()
        .add(
            connection.context,
            Trace.Kind.STORAGE,
            "upgrades IndexedDB \"" + database.name + "\"" + change);
    upgrade = new IdbTransaction(connection, List.of(), IdbTransaction.Mode.STRICT, () -> {});
    database.connections.add(connection);
    database.transactions.add(upgrade);
    connection.tell("upgrade", connection, upgrade, database.version, version);
    return false;
  }

  private boolean othersHaveClosed() {
    Long next = version == DELETE ? null : version;
    if (unheard == null) {
      Set<IdbConnection> waiting = new HashSet<>(database.connections);
      unheard = waiting;
      for (IdbConnection other : database.connections) {
        // A cached page cannot answer, so the browser discards it.
        database.world.scheduler().after(0, other.context.tab()::evict);
        other.tell("versionChange", database.version, next);
        other.tasks.post(
            () -> {
              waiting.remove(other);
              database.advance();
            });
      }
    }
    unheard.retainAll(database.connections);
    if (unheard.isEmpty()
        && !blocked
        && database.connections.stream().anyMatch(each -> !each.closing)) {
      blocked = true;
      connection.tell("blocked", database.version, next);
    }
    return database.connections.isEmpty();
  }

  private boolean finishUpgrade(boolean committed) {
    if (committed) {
      database.version = version;
    }
    if (committed && !connection.closing) {
      connection.tell("opened", connection, version);
    } else {
      database.connections.remove(connection);
      connection.tell("failed", "AbortError", "The upgrade was aborted, or its connection closed.");
    }
    return true;
  }
}
