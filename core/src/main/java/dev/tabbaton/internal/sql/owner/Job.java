package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.owner.Call;
import dev.tabbaton.internal.sql.text.Pragmas;
import dev.tabbaton.internal.sql.text.Replacements;
import dev.tabbaton.internal.sql.text.Script;
import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.text.Statement.Kind;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.internal.wire.Hindrance;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

  /** The read that its client has to confirm before this may write, as of when it last came up. */
  double awaitedRead;

  /** When it last began to run, and the statement that it has come to. */
  double began;

  @Nullable Statement latest;

  int count;
  boolean writes;

  /** It changes the schema or a setting, or has savepoints, so it shares no transaction. */
  private boolean solitary;

  /** The VACUUM or checkpoint that is all of it, outside any transaction. */
  @Nullable Statement maintenance;

  boolean savepoints;

  /** It turns foreign keys off and then on again, so it expects them to hold. */
  boolean foreignKeysBack;

  /**
   * How a script that does not set foreign keys starts. Most are written for SQLite's default,
   * which is off.
   */
  ForeignKeys.Mode keys = ForeignKeys.Mode.USUAL;

  private boolean mayTryWithKeysOff;

  /** The indexes of statements that turn foreign keys on where SQLite would take no notice. */
  List<Integer> passedOver = List.of();

  /** Empty for a script, which is parsed as it goes. */
  private final List<Parsed> statements = new ArrayList<>(1);

  /** Throws {@code MISUSE} for what cannot run there. It uses no connection. */
  Job(Call call, OpenDatabase db, Place place) {
    this.call = call;
    caller = Caller.of(call.session());
    operation = call.request().at(0).asInt();
    Value sql = call.request().at(2);
    if (operation == Op.BATCH) {
      for (int i = 0; i < sql.size(); i += 2) {
        statements.add(db.statements.get(sql.at(i).asString()));
      }
    } else if (operation != Op.EXEC) {
      statements.add(db.statements.get(sql.asString()));
    }
    count = statements.size();
    boolean plain = operation != Op.EXEC;
    for (int i = 0; i < count; i++) {
      Kind kind = statements.get(i).text.kind();
      writes |= kind != Kind.READ;
      plain &= kind == Kind.READ || kind == Kind.WRITE;
    }
    if (writes && operation == Op.WATCH) {
      throw misuse("watch takes a statement that only reads.");
    } else if (!plain) {
      examine(place, db);
    }
  }

  boolean runsAlone() {
    return solitary || call.isIsolated();
  }

  /** Gives each statement in turn, and then null. */
  Supplier<@Nullable Parsed> statements() {
    if (operation == Op.EXEC) {
      Script script = new Script(call.request().at(2).asString());
      return () -> {
        Statement next = script.next();
        return next == null ? null : new Parsed(next);
      };
    }
    int[] at = {0};
    return () -> at[0] < statements.size() ? statements.get(at[0]++) : null;
  }

  Hindrance asHindrance() {
    return new Hindrance(writes ? "a write" : "a read", call.session().source(), began, excerpt());
  }

  @Nullable String excerpt() {
    return latest == null ? null : latest.excerpt();
  }

  /** Whether it asks SQLite to check the file. */
  boolean checksIntegrity() {
    for (int i = 0; i < statements.size(); i++) {
      if (statements.get(i).checksIntegrity) {
        return true;
      }
    }
    return false;
  }

  /** Of a job that is not a script. */
  Parsed first() {
    return statements.get(0);
  }

  /** Its statement, if it has just one and is not a script. */
  @Nullable Parsed only() {
    return statements.size() == 1 ? first() : null;
  }

  Value parameters(int index, Values values) {
    return switch (operation) {
      case Op.EXEC -> values.nothing();
      case Op.BATCH -> call.request().at(2).at(2 * index + 1);
      default -> call.request().at(3);
    };
  }

  private void examine(Place place, OpenDatabase db) {
    boolean enforced = db.foreignKeys.areUsual();
    Replacements replacements = new Replacements();
    boolean setsKeys = false;
    boolean onlyInserts = true;
    boolean framed = false;
    boolean temporary = false;
    boolean begun = false;
    boolean works = false;
    boolean foreignKeysOff = false;
    String setting = "";
    // How deep the script is in its own transaction and savepoints, and was when it last turned
    // keys off.
    int depth = 0;
    int depthWhenOff = 0;
    passedOver = new ArrayList<>();
    Supplier<@Nullable Parsed> all = statements();
    count = 0;
    for (Parsed parsed; (parsed = all.get()) != null; count++) {
      Statement statement = parsed.text;
      setsKeys |= statement.setsForeignKeys(true) || statement.setsForeignKeys(false);
      onlyInserts &= statement.kind() != Kind.WRITE || statement.onlyAddsRows();
      framed |= statement.kind() == Kind.BEGIN || statement.kind() == Kind.SCHEMA;
      writes |= statement.kind() != Kind.READ;
      solitary |= statement.kind() != Kind.READ && statement.kind() != Kind.WRITE;
      boolean inTransaction =
          (depth > 0 && depthWhenOff == 0) || (!enforced && place == Place.TRANSACTION);
      if (inTransaction && statement.setsForeignKeys(true)) {
        passedOver.add(count);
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
        case MAINTENANCE -> maintenance = statement;
        case SETTING -> {
          depthWhenOff = statement.setsForeignKeys(false) ? depth : depthWhenOff;
          foreignKeysOff |= enforced && statement.setsForeignKeys(false);
          foreignKeysBack |= foreignKeysOff && statement.setsForeignKeys(true);
          if (!db.sqlite.isUsually(statement.pragma(), statement.argument())) {
            setting = statement.pragma();
          }
        }
        default -> {
          boolean makesTemporary = statement.kind() == Kind.SCHEMA && statement.createsTemporary();
          temporary |= makesTemporary;
          works |= !statement.isPassedOver() && !makesTemporary;
          if (statement.kind() == Kind.SCHEMA) {
            replacements.add(statement);
          }
        }
      }
    }
    maintenance = place == Place.ALONE && count == 1 ? maintenance : null;
    if (enforced && place == Place.ALONE && operation == Op.EXEC && count > 1 && !setsKeys) {
      chooseKeys(replacements.areFound(), onlyInserts && framed);
    }
    if (begun) {
      throw bare("BEGIN");
    } else if (place == Place.ALONE && !works && temporary) {
      throw misuse(
          "A TEMP object lasts only until its call ends. Put the statements that use it in the same"
              + " exec, batch or transaction.");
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

  /** Only a dump may run with keys off, since any other write could need their actions. */
  private void chooseKeys(boolean replacesTable, boolean isDump) {
    boolean hasFailed = caller.triesWithKeysOff == call.sequence();
    mayTryWithKeysOff = isDump && !hasFailed;
    if (hasFailed || replacesTable) {
      keys = hasFailed ? ForeignKeys.Mode.OFF : ForeignKeys.Mode.BACK_ON;
      foreignKeysBack = true;
      solitary = true;
    }
  }

  /**
   * Whether this error may only mean that a child's rows came before its parent's, as in a dump. If
   * so, its next run has keys off, and checks them at its end.
   */
  boolean triesAgainAfter(BatonException error) {
    String message = String.valueOf(error.getMessage());
    boolean again =
        mayTryWithKeysOff
            && ("SQLITE_CONSTRAINT_FOREIGNKEY".equals(error.sqliteCode())
                || message.startsWith("no such table: main.")
                || message.startsWith("foreign key mismatch"));
    if (again) {
      caller.triesWithKeysOff = call.sequence();
    }
    return again;
  }

  private static BatonException bare(String what) {
    return misuse(
        "A bare " + what + " would take in other tabs' calls. Use transaction(), or batch().");
  }

  private static BatonException misuse(String message) {
    return new BatonException(Code.MISUSE, message);
  }
}
