package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.internal.sql.wire.OutboxTables;
import java.util.ArrayList;
import java.util.List;

/** A user's statement, with what each connection has made of it. */
final class Parsed {
  final Statement text;

  /** Whether it is a write that is not there to remove data. */
  final boolean adds;

  final boolean checksIntegrity;

  /** Whether it stays compiled between runs. */
  boolean kept;

  /** Whether it is a read that took no time to speak of, when it last ran by itself. */
  boolean wasQuick;

  /** Whether it is the library's own, and adds to an outbox. */
  final boolean isOutbox;

  private final List<Prepared> prepared = new ArrayList<>(1);

  Parsed(Statement text) {
    this.text = text;
    isOutbox = text.sql().startsWith(OutboxTables.INSERT);
    checksIntegrity = text.kind() == Statement.Kind.READ && text.checksIntegrity();
    adds =
        (text.kind() == Statement.Kind.WRITE || text.kind() == Statement.Kind.SCHEMA)
            && !text.startsWith("delete")
            && !text.startsWith("drop");
  }

  Prepared on(Sqlite sqlite) {
    for (int i = 0; i < prepared.size(); i++) {
      if (prepared.get(i).sqlite == sqlite) {
        return prepared.get(i);
      }
    }
    Prepared fresh = new Prepared(this, sqlite);
    prepared.add(fresh);
    return fresh;
  }

  void evict() {
    kept = false;
    prepared.forEach(each -> each.sqlite.evicted.add(each));
  }
}
