package dev.tabbaton.internal.sql.wire;

/** The files in a database's folder. The first three are plain SQLite files. */
public final class Layout {
  public static final String MAIN = "database.sqlite";
  public static final String WAL = "-wal";
  public static final String JOURNAL = "-journal";

  /** An import in the making, and otherwise empty. */
  public static final String STAGING = "staging.sqlite";

  /**
   * What a sort, a VACUUM or a large statement keeps out of memory while it runs, and otherwise
   * empty.
   */
  public static final String SCRATCH = "scratch";

  /** A folder in which an import is converted from UTF-16. */
  public static final String CONVERSION = "conversion";

  /** A folder at the top of OPFS, where release 0.1.0 left copies of what it exported. */
  public static final String OLD_EXPORTS = "tab-baton-exports";

  /** The values of the {@code storage} option. */
  public static final String OPFS = "opfs";

  /** It is also the name of the folder, for a database that is kept there. */
  public static final String INDEXED_DB = "indexeddb";

  public static final String AUTO = "auto";

  private Layout() {}
}
