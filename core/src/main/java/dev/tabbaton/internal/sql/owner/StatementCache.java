package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Script;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The statements that were used last. */
final class StatementCache {
  private static final int CAPACITY = 512;
  private static final int LONGEST = 16_000;

  private final Map<String, Prepared> byText = new LinkedHashMap<>(64, 0.75f, true);

  Prepared get(String sql) {
    Prepared prepared = sql.length() > LONGEST ? null : byText.get(sql);
    if (prepared != null) {
      return prepared;
    }
    prepared = new Prepared(Script.parseOne(sql));
    // A pragma does its work while it is compiled.
    if (sql.length() <= LONGEST && prepared.text.pragma().isEmpty()) {
      prepared.kept = true;
      byText.put(sql, prepared);
      if (byText.size() > CAPACITY) {
        Iterator<Prepared> oldestFirst = byText.values().iterator();
        Prepared oldest = oldestFirst.next();
        oldestFirst.remove();
        oldest.kept = false;
        oldest.release();
      }
    }
    return prepared;
  }
}
