package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.internal.files.FileSet;
import dev.tabbaton.internal.sql.wire.Layout;
import dev.tabbaton.platform.SyncFile;
import java.util.List;

/** The three files of one SQLite database. */
record Store(SyncFile main, SyncFile wal, SyncFile journal) {
  static List<String> names(String main) {
    return List.of(main, main + Layout.WAL, main + Layout.JOURNAL);
  }

  static Store in(FileSet files, String main) {
    return new Store(
        files.get(main), files.get(main + Layout.WAL), files.get(main + Layout.JOURNAL));
  }

  /** Empties the log and the journal, which SQLite would otherwise apply to a new main file. */
  void dropLogs() {
    wal.truncate(0);
    wal.flush();
    journal.truncate(0);
    journal.flush();
  }
}
