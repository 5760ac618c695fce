package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.files.Scratch;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SyncFile;

/**
 * Keeps a database workable when the site's storage is full, by two rules.
 *
 * <p>The main file is lengthened before a commit adds pages, so a checkpoint never needs more room,
 * and the log can always be emptied. And data is added only while the log has its reserve and the
 * main file has some pages to spare, so there is always room in which to delete.
 */
final class Room {
  /** The reserve is the size of the database, up to this. */
  private static final long LARGEST_RESERVE = 3 << 20;

  /** Even a deletion can need new pages, for its receipt or its triggers. */
  private static final int SPARE_PAGES = 16;

  /**
   * Any write can make a full-text index merge, which copies up to about this many of its pages.
   */
  private static final int MERGED_PAGES = 512;

  /** The main file grows by an eighth at a time, up to this. */
  private static final long LARGEST_STEP = 1 << 20;

  /** A long read keeps the log from starting over. At this size, writes wait for it. */
  private static final long LONGEST_LOG = 64 << 20;

  private static final int FRAME_HEADER = 24;

  private final Sqlite sqlite;
  private final RoomyFile main;
  private final RoomyFile log;
  private final Scratch scratch;
  private final int pageSize;

  /** The database's size as of the last commit. */
  private long size;

  private long sizeAfterCommit;

  /** A write was refused, and the database has not grown since. */
  private boolean tight;

  /** Nothing was committed since the log was last cut down to its reserve. */
  private boolean freed;

  private boolean wanted;
  private boolean logLong;
  private boolean hasVirtualTable;
  private int schemaSeen = -1;

  Room(Sqlite sqlite, RoomyFile main, RoomyFile log, Scratch scratch) {
    this.scratch = scratch;
    this.sqlite = sqlite;
    this.main = main;
    this.log = log;
    pageSize = (int) sqlite.number("PRAGMA page_size");
    // An import, or a release that kept no reserve, may have left it without.
    size = bytesInUse();
    main.kept = spareFor(size);
    log.kept = reserveFor(size + main.kept);
    ifRoom(() -> lengthen(log, log.kept));
    ifRoom(() -> fit(size + main.kept));
  }

  boolean isTight() {
    return tight;
  }

  /** Notes that a write found no room. Gives whether it might, after {@link #free}. */
  boolean refused() {
    wanted = true;
    tight = true;
    scratch.mayGrow = false;
    return !freed;
  }

  /** Whether a write was refused since the last {@link #free}. */
  boolean isWanted() {
    return wanted;
  }

  boolean isLogLong() {
    return logLong;
  }

  /** How many pages a transaction can change even when the storage is full. */
  int reservedPages() {
    return (int) (log.kept / (pageSize + FRAME_HEADER));
  }

  /** Leaves the reserve free after the end of the log, or else makes the log start over. */
  void beforeTransaction() {
    long used = (long) sqlite.framesInLog() * (pageSize + FRAME_HEADER);
    logLong = used > LONGEST_LOG;
    if (log.size() < used + log.kept) {
      // It goes an eighth further, so that the next few transactions need not.
      if (!ifRoom(() -> lengthen(log, (used + log.kept) / 8 * 9)) && used > 0) {
        ifRoom(sqlite::backfill);
      }
    }
  }

  /**
   * Throws {@code SQLITE_FULL} unless the open transaction's pages fit in the main file.
   *
   * @param adds whether it has a statement that is meant to add data, and must leave the spare
   *     pages
   */
  void beforeCommit(boolean adds) {
    // A savepoint makes a full-text index write what it would otherwise keep for the commit.
    sqlite.mark();
    sqlite.keep();
    sizeAfterCommit = bytesInUse();
    if (sizeAfterCommit > size) {
      main.kept = spareFor(sizeAfterCommit);
      fit(sizeAfterCommit + (adds ? main.kept : 0));
    }
  }

  void committed() {
    size = sizeAfterCommit;
    freed = false;
  }

  /** The same for the copy that a VACUUM makes, which can be a little larger than what it holds. */
  void beforeVacuum() {
    long used = bytesInUse() / pageSize - (long) sqlite.number("PRAGMA freelist_count");
    fit((used + used / 500 + 1) * pageSize);
  }

  private void fit(long bytes) {
    if (bytes > main.size()) {
      long step = Math.min(LARGEST_STEP, bytes / pageSize / 8 * pageSize);
      lengthen(log, reserveFor(bytes));
      // It goes further if it can, as each step costs a flush: a power cut must not take the room
      // back.
      if (!ifRoom(() -> lengthen(main, bytes + step))) {
        lengthen(main, bytes);
      }
      main.flush();
      log.kept = reserveFor(bytes);
      tight = false;
      scratch.mayGrow = true;
    }
  }

  private long bytesInUse() {
    return ((long) sqlite.number("PRAGMA page_count")) * pageSize;
  }

  /**
   * Moves the log into the main file, and cuts both down to what they need. No read may be running.
   */
  void trim() {
    // It can fail only in a database that filled up before it kept to these rules.
    logLong = false;
    size = bytesInUse();
    main.kept = spareFor(size);
    if (ifRoom(sqlite::backfill)) {
      log.kept = reserveFor(size + main.kept);
      ifRoom(sqlite::checkpoint);
    }
  }

  /** Gives up what room it can, after a write was refused. */
  void free() {
    wanted = false;
    freed = true;
    trim();
  }

  private long spareFor(long bytes) {
    if (schemaSeen != sqlite.schemaGeneration()) {
      hasVirtualTable =
          sqlite.number("SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND rootpage = 0")
              > 0;
      schemaSeen = sqlite.schemaGeneration();
    }
    return (SPARE_PAGES + (hasVirtualTable ? Math.min(MERGED_PAGES, bytes / pageSize) : 0))
        * pageSize;
  }

  private long reserveFor(long mainSize) {
    return Math.min(LARGEST_RESERVE, (mainSize / pageSize + 4) * (pageSize + FRAME_HEADER));
  }

  private static void lengthen(SyncFile file, long bytes) {
    try {
      if (file.size() < bytes) {
        file.truncate(bytes);
      }
    } catch (BatonException e) {
      throw new SqlException("SQLITE_FULL", e.getMessage(), e);
    }
  }

  /** Whether the work found the room that it needed. */
  static boolean ifRoom(Runnable work) {
    try {
      work.run();
      return true;
    } catch (SqlException e) {
      if (!isQuota(e)) {
        throw e;
      }
      return false;
    }
  }

  /** It throws what {@link SqlErrors#of} does. */
  static boolean isQuota(Throwable error) {
    return SqlErrors.of((RuntimeException) error).code() == Code.QUOTA;
  }
}
