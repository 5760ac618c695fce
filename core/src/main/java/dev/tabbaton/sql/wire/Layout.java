package dev.tabbaton.sql.wire;

/** The files in a database's folder. The first three are plain SQLite files. */
public final class Layout {
  public static final String MAIN = "database.sqlite";
  public static final String WAL = "-wal";
  public static final String JOURNAL = "-journal";

  /** An import in the making, and otherwise empty. */
  public static final String STAGING = "staging.sqlite";

  private Layout() {}
}
