package dev.tabbaton.internal.sql.text;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Notices a script that drops a table and puts another in its place, as a dump or a rebuild does.
 */
public final class Replacements {
  private final Set<String> dropped = new HashSet<>();
  private boolean found;

  /** Takes the script's next statement. */
  public void add(Statement statement) {
    if (statement.startsWith("drop", "table")) {
      dropped.add(statement.subject());
    } else if (statement.startsWith("create", "table")) {
      found |= dropped.contains(statement.subject());
    } else if (statement.startsWith("alter", "table")) {
      List<String> words = statement.words();
      int last = words.size() - 1;
      found |=
          last > 2 && words.get(last - 2).equals("rename") && dropped.contains(words.get(last));
    }
  }

  public boolean areFound() {
    return found;
  }
}
