package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.internal.sql.text.Script;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;

/** A call's statements, checked against where they would run, and what they need around them. */
final class Job {
  /** Where a job runs. In a {@code REBUILD}, foreign keys are off already. */
  enum Place {
    ALONE,
    TRANSACTION,
    REBUILD
  }

  final Call call;
  final Caller caller;
  final int operation;

  /** The read that its client has to confirm before this may write. */
  final double awaitedRead;

  final List<Prepared> statements = new ArrayList<>(1);
  boolean writes;

  /** It changes the schema or a setting, or has savepoints, so it shares no transaction. */
  private boolean solitary;

  boolean maintenance;
  boolean savepoints;
  private boolean foreignKeysOff;

  /** It turns foreign keys off and then on again, so it expects them to hold. */
  boolean foreignKeysBack;

  /** The indexes of statements that turn foreign keys on where SQLite would take no notice. */
  List<Integer> passedOver = List.of();

  /** Throws {@code MISUSE} for what cannot run there. */
  Job(Call call, OpenDatabase db, Place place) {
    Sqlite sqlite = db.sqlite;
    this.call = call;
    caller = Caller.of(call.session());
    awaitedRead = caller.lastUnstoredRead;
    operation = call.request().at(0).asInt();
    Value sql = call.request().at(2);
    if (operation == Op.EXEC) {
      for (Statement statement : Script.parse(sql.asString())) {
        statements.add(new Prepared(statement));
      }
    } else if (operation == Op.BATCH) {
      for (int i = 0; i < sql.size(); i += 2) {
        statements.add(sqlite.statements.get(sql.at(i).asString()));
      }
    } else {
      statements.add(sqlite.statements.get(sql.asString()));
    }
    boolean plain = true;
    for (int i = 0; i < statements.size(); i++) {
      Kind kind = statements.get(i).text.kind();
      writes |= kind != Kind.READ;
      plain &= kind == Kind.READ || kind == Kind.WRITE;
    }
    if (writes && operation == Op.WATCH) {
      throw misuse("watch takes a statement that only reads.");
    } else if (!plain) {
      solitary = true;
      examine(place, db.foreignKeys.areUsual());
    }
  }

  boolean runsAlone() {
    return solitary || call.isIsolated();
  }

  Value parameters(int index, Values values) {
    return switch (operation) {
      case Op.EXEC -> values.nothing();
      case Op.BATCH -> call.request().at(2).at(2 * index + 1);
      default -> call.request().at(3);
    };
  }

  private void examine(Place place, boolean enforced) {
    boolean begun = false;
    boolean works = false;
    String setting = "";
    // How deep the script is in its own transaction and savepoints, and was when it last turned
    // keys off.
    int depth = 0;
    int depthWhenOff = 0;
    passedOver = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i).text;
      if (depth > 0 && depthWhenOff == 0 && statement.setsForeignKeys(true)) {
        passedOver.add(i);
        continue;
      }
      switch (statement.kind()) {
        case BEGIN, COMMIT, ROLLBACK -> {
          if (operation != Op.EXEC || begun == (statement.kind() == Kind.BEGIN)) {
            throw bare(statement.excerpt());
          }
          begun = !begun;
          depth = begun ? 1 : 0;
        }
        case SAVEPOINT -> {
          savepoints = true;
          depth += statement.startsWith("savepoint") ? 1 : statement.startsWith("release") ? -1 : 0;
        }
        case MAINTENANCE -> maintenance = true;
        case SETTING -> {
          depthWhenOff = statement.setsForeignKeys(false) ? depth : depthWhenOff;
          foreignKeysOff |= enforced && statement.setsForeignKeys(false);
          foreignKeysBack |= foreignKeysOff && statement.setsForeignKeys(true);
          if (!statement.setsForeignKeys(enforced)) {
            setting = statement.pragma();
          }
          if (!enforced && place == Place.TRANSACTION && statement.setsForeignKeys(true)) {
            throw Pragmas.refusal(setting);
          }
        }
        default -> works = true;
      }
    }
    if (begun) {
      throw bare("BEGIN");
    } else if (maintenance && (place != Place.ALONE || statements.size() > 1)) {
      throw misuse(
          "VACUUM and checkpoints cannot be in a transaction. Make each a call of its own.");
    } else if (place == Place.ALONE && !works && savepoints) {
      throw bare("savepoint");
    } else if (place == Place.ALONE && !works && !setting.isEmpty()) {
      throw Pragmas.refusal(setting);
    } else if (place == Place.TRANSACTION && foreignKeysOff) {
      throw misuse(
          "SQLite ignores PRAGMA foreign_keys inside a transaction. Use a migration, or the"
              + " transaction's rebuild option.");
    }
  }

  private static BatonException bare(String what) {
    return misuse(
        "A bare " + what + " would take in other tabs' calls. Use transaction(), or batch().");
  }

  private static BatonException misuse(String message) {
    return new BatonException(Code.MISUSE, message);
  }
}
