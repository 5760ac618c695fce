package dev.tabbaton.sql;

import dev.tabbaton.async.Promise;

/** One step of a schema. It runs once, all or nothing, with foreign keys off and then checked. */
@FunctionalInterface
public interface Migration {
  /** If the owner changes before the commit, this is rolled back and called again. */
  Promise<?> apply(Queries transaction);

  static Migration script(String sql) {
    return transaction -> transaction.exec(sql);
  }
}
