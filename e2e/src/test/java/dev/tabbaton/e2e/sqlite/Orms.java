package dev.tabbaton.e2e.sqlite;

import dev.tabbaton.e2e.Scripts;
import java.util.List;

/** The two lines of each ORM. package.json has the newer ones under other names. */
enum Orms {
  /** Kysely 0.28 has its migrator in its main entry. */
  OLDEST("--alias:kysely/migration=kysely"),
  NEWEST("--alias:kysely=kysely-newest", "--alias:drizzle-orm=drizzle-orm-1");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> aliases;

  Orms(String... aliases) {
    this.aliases = List.of(aliases);
  }

  String bundle(String code) {
    return Scripts.bundle(code, aliases.toArray(String[]::new));
  }

  String page(String fixture) {
    return bundle("import './e2e/src/test/fixtures/sqlite/%s'".formatted(fixture));
  }
}
