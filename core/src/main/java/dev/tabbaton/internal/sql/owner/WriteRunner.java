package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.platform.Values;
import org.jspecify.annotations.Nullable;

/**
 * The runner of the connection that writes. It keeps track of what statements do to the
 * transaction.
 */
final class WriteRunner extends Runner {
  /** Whether a statement that may add data has run since this was last cleared. */
  boolean hasAdded;

  /** Whether a script has asked for a VACUUM, which has to wait for its commit. */
  boolean wantsVacuum;

  final LostTriggers lostTriggers;

  private final Outboxes outboxes;
  private final Changes changes;
  private final ForeignKeys foreignKeys;

  WriteRunner(
      Sqlite sqlite, Values values, OwnerContext owner, Changes changes, ForeignKeys foreignKeys) {
    super(sqlite, values, owner);
    lostTriggers = new LostTriggers(sqlite, values);
    outboxes = new Outboxes(sqlite);
    this.changes = changes;
    this.foreignKeys = foreignKeys;
  }

  @Override
  boolean before(Job job, int index, Parsed current, @Nullable Parsed next) {
    Kind kind = current.text.kind();
    if (index == 0 && job.keys != ForeignKeys.Mode.USUAL) {
      foreignKeys.mode = job.keys;
    }
    if (kind == Kind.MAINTENANCE && job.maintenance == null) {
      // The owner makes checkpoints by itself.
      wantsVacuum |= current.text.pragma().isEmpty();
      return false;
    } else if (kind == Kind.SCHEMA) {
      lostTriggers.before(current.text, job.caller.session);
    }
    if (kind != Kind.READ
        && kind != Kind.WRITE
        && (job.passedOver.contains(index) || standIn(current.text))) {
      return false;
    }
    if (current.isOutbox && outboxes.ensureTables()) {
      changes.anything();
    }
    foreignKeys.before(current.text, next == null ? null : next.text);
    hasAdded |= current.adds;
    return true;
  }

  @Override
  void after(Prepared done, boolean changedRows) {
    if (changedRows) {
      changes.wrote(done);
    }
    foreignKeys.after(done, changedRows);
  }

  /** Gets ready for a statement that is no plain read or write. Whether that was all it needs. */
  private boolean standIn(Statement text) {
    switch (text.kind()) {
      // A script's own transaction nests inside the one that makes it all or nothing.
      case BEGIN -> sqlite.run("SAVEPOINT tab_baton_script");
      case COMMIT -> sqlite.run("RELEASE tab_baton_script");
      case ROLLBACK -> {
        sqlite.run("ROLLBACK TO tab_baton_script");
        sqlite.run("RELEASE tab_baton_script");
        sqlite.undone();
      }
      case SAVEPOINT -> {
        sqlite.undone();
        return false;
      }
      case SETTING -> {
        if (text.pragma().equals("foreign_keys")) {
          foreignKeys.set(text.setsForeignKeys(true));
        } else {
          sqlite.settingChanged(text.pragma());
          return false;
        }
      }
      default -> {
        sqlite.schemaChanged();
        changes.anything();
        MissingModules.clearWayFor(sqlite, text);
        return false;
      }
    }
    return true;
  }
}
