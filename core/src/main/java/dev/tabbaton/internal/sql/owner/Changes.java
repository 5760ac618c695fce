package dev.tabbaton.internal.sql.owner;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The tables that the open transaction may have changed. */
final class Changes {
  /**
   * Working out what a statement changes costs more than running it, which is too much for a dump.
   */
  private static final int MOST_COMPILED = 64;

  private final Dependencies dependencies;
  private final BooleanSupplier wanted;
  private Set<String> tables = new HashSet<>();

  /** Bursts repeat one statement. */
  private @Nullable Prepared last;

  private int compiled;

  /** While it is not {@code wanted}, it does not trouble to find out. */
  Changes(Dependencies dependencies, BooleanSupplier wanted) {
    this.dependencies = dependencies;
    this.wanted = wanted;
  }

  void wrote(Prepared write) {
    if (write != last) {
      last = write;
      if (wanted.getAsBoolean() && (write.tables != null || ++compiled <= MOST_COMPILED)) {
        tables.addAll(dependencies.of(write));
      } else {
        anything();
      }
    }
  }

  void anything() {
    tables.add(Dependencies.ANY);
  }

  /** Gives them, and starts afresh. */
  Set<String> take() {
    Set<String> taken = tables;
    tables = new HashSet<>();
    last = null;
    compiled = 0;
    return taken;
  }
}
