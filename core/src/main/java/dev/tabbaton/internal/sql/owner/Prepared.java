package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.sql.text.Statement;
import dev.tabbaton.platform.SqlStatement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's statement on one connection, compiled when first run, with what is known of it under one
 * schema.
 */
final class Prepared {
  final Parsed parsed;
  final Statement text;
  final Sqlite sqlite;

  boolean hasCompiled;
  @Nullable List<byte[]> names;

  /** The tables that it reads or, if it is a write, that it can change. */
  @Nullable Set<String> tables;

  private @Nullable SqlStatement compiled;
  private int schema;

  Prepared(Parsed parsed, Sqlite sqlite) {
    this.parsed = parsed;
    this.text = parsed.text;
    this.sqlite = sqlite;
  }

  SqlStatement open() {
    if (schema != sqlite.schemaGeneration()) {
      schema = sqlite.schemaGeneration();
      names = null;
      tables = null;
    }
    if (compiled == null) {
      // By itself it would look only at tables that this connection has read, and others do the
      // reading.
      boolean optimizes = text.pragma().equals("optimize") && text.argument().isEmpty();
      compiled = sqlite.connection.prepare(optimizes ? "PRAGMA optimize = 0x1fffe" : text.sql());
      hasCompiled = true;
    }
    return compiled;
  }

  /** Ends a run. */
  void release() {
    if (compiled != null && parsed.kept) {
      compiled.reset();
    } else if (compiled != null) {
      compiled.close();
      compiled = null;
    }
  }
}
