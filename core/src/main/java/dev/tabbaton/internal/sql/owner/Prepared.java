package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.platform.SqlStatement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A user's statement, compiled when first run, with what is known of it under one schema. */
final class Prepared {
  final Statement text;

  /** Whether it is a write that is not there to remove data. */
  final boolean adds;

  /** Whether it stays compiled between runs. */
  boolean kept;

  boolean hasCompiled;
  @Nullable List<byte[]> names;

  /** The tables that it reads or, if it is a write, that it can change. */
  @Nullable Set<String> tables;

  private @Nullable SqlStatement compiled;
  private int schema;

  Prepared(Statement text) {
    this.text = text;
    adds =
        (text.kind() == Statement.Kind.WRITE || text.kind() == Statement.Kind.SCHEMA)
            && !text.startsWith("delete")
            && !text.startsWith("drop");
  }

  SqlStatement open(Sqlite sqlite) {
    if (schema != sqlite.schemaGeneration()) {
      schema = sqlite.schemaGeneration();
      names = null;
      tables = null;
    }
    if (compiled == null) {
      compiled = sqlite.connection.prepare(text.sql());
      hasCompiled = true;
    }
    return compiled;
  }

  /** Ends a run. */
  void release() {
    if (compiled != null && kept) {
      compiled.reset();
    } else if (compiled != null) {
      compiled.close();
      compiled = null;
    }
  }
}
