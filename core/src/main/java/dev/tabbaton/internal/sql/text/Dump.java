package dev.tabbaton.internal.sql.text;

import dev.tabbaton.internal.sql.text.Statement.Kind;
import java.util.HashSet;
import java.util.Set;

/**
 * Recognises a script that only makes tables and fills them. Tools write those for a connection
 * with foreign keys off, so a child's rows may come before its parent's, or before the parent's
 * table.
 */
public final class Dump {
  private final Set<String> created = new HashSet<>();
  private final Set<String> dropped = new HashSet<>();
  private boolean plain = true;
  private boolean hasKeys;
  private boolean hasRows;

  /** From here on, an insert could set off a key's action. */
  private boolean mayAct;

  /** Takes the script's next statement. */
  public void add(Statement statement) {
    if (!plain) {
      return;
    } else if (statement.kind() == Kind.WRITE) {
      plain = isPlainWrite(statement);
      hasRows = true;
    } else if (statement.startsWith("create", "table")) {
      created.add(statement.subject());
      dropped.remove(statement.subject());
      hasKeys |= statement.has("references");
      mayAct |= statement.has("replace");
    } else if (statement.startsWith("drop", "table")) {
      dropped.add(statement.subject());
    } else {
      mayAct |= statement.startsWith("create") && statement.has("trigger");
      plain = !statement.startsWith("alter") && !statement.pragma().equals("foreign_keys");
    }
  }

  private boolean isPlainWrite(Statement statement) {
    String table = statement.subject();
    return table.startsWith("sqlite_")
        || (!mayAct
            && statement.startsWith("insert", "into")
            && created.contains(table)
            && !statement.has("conflict"));
  }

  /** Whether to run it with keys off, and check them at its end. */
  public boolean needsKeysOff() {
    return plain && hasKeys && hasRows && dropped.isEmpty();
  }
}
