package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Script;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The statements that were used last. */
final class StatementCache {
  private static final int CAPACITY = 512;
  private static final int LONGEST = 16_000;

  private final Map<String, Parsed> byText = new LinkedHashMap<>(64, 0.75f, true);

  Parsed get(String sql) {
    Parsed parsed = sql.length() > LONGEST ? null : byText.get(sql);
    if (parsed != null) {
      return parsed;
    }
    parsed = new Parsed(Script.parseOne(sql));
    // A pragma does its work while it is compiled.
    if (sql.length() <= LONGEST && parsed.text.pragma().isEmpty()) {
      parsed.kept = true;
      byText.put(sql, parsed);
      if (byText.size() > CAPACITY) {
        Iterator<Parsed> oldestFirst = byText.values().iterator();
        Parsed oldest = oldestFirst.next();
        oldestFirst.remove();
        oldest.evict();
      }
    }
    return parsed;
  }
}
