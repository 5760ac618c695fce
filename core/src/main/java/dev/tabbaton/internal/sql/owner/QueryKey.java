package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A live query's SQL and parameters. Equal ones give equal rows. */
final class QueryKey {
  private final String sql;
  private final List<@Nullable Object> parts = new ArrayList<>();
  private int hash;

  QueryKey(Job job) {
    sql = job.first().text.sql();
    hash = sql.hashCode();
    add(job.call.request().at(3));
    // These functions give each client its own counts.
    if (sql.indexOf("hanges") >= 0
        || sql.indexOf("HANGES") >= 0
        || sql.indexOf("_rowid") >= 0
        || sql.indexOf("_ROWID") >= 0) {
      parts.add(job.caller);
    }
  }

  private void add(Value value) {
    Value.Kind kind = value.kind();
    parts.add(kind);
    if (kind == Value.Kind.LIST) {
      for (int i = 0; i < value.size(); i++) {
        add(value.at(i));
      }
    } else if (kind == Value.Kind.OBJECT) {
      for (String key : value.keys()) {
        parts.add(key);
        add(value.get(key));
      }
    } else if (kind == Value.Kind.STRING) {
      parts.add(value.asString());
      hash = 31 * hash + value.asString().hashCode();
    } else {
      parts.add(value.toJava());
      hash = 31 * hash + (kind == Value.Kind.NUMBER ? value.asInt() : 0);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof QueryKey key)
        || !sql.equals(key.sql)
        || parts.size() != key.parts.size()) {
      return false;
    }
    for (int i = 0; i < parts.size(); i++) {
      boolean same =
          (parts.get(i) instanceof byte[] ours && key.parts.get(i) instanceof byte[] theirs)
              ? Arrays.equals(ours, theirs)
              : Objects.equals(parts.get(i), key.parts.get(i));
      if (!same) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
