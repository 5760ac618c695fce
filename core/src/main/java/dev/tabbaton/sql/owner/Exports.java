package dev.tabbaton.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.files.FileSet;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sql.wire.Layout;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Makes ordinary SQLite files of the database. A large one stays on disk behind its blob, outside
 * the database's folder so that it outlives a deletion.
 */
final class Exports {
  private static final String FOLDER = "tab-baton-exports";
  private static final int IN_MEMORY = 32 << 20;
  private static final double LIFETIME = 3_600_000;

  private Exports() {}

  static Promise<Blob> make(
      Platform platform,
      Sqlite sqlite,
      SyncFile main,
      Copier copier,
      Function<Store, Sqlite> opener) {
    FileSystem system = Objects.requireNonNull(platform.files());
    String folder = newFolder(platform);
    return sweep(platform)
        .then(swept -> FileSet.open(system, platform.clock(), folder, Store.names(Layout.MAIN)))
        .then(
            files -> {
              Store copy = Store.in(files, Layout.MAIN);
              return Promise.attempt(
                      () -> {
                        sqlite.checkpoint();
                        double size =
                            sqlite.number("PRAGMA page_count") * sqlite.number("PRAGMA page_size");
                        return copier.copy(main, 0, (long) size, copy.main());
                      })
                  .map(copied -> clean(copy, opener.apply(copy)))
                  .always(files::close);
            })
        .then(cleaned -> system.read(folder + "/" + Layout.MAIN))
        .then(
            file ->
                file.size() > IN_MEMORY
                    ? Promise.resolved(file)
                    : detach(file, platform, system, folder))
        .recover(error -> system.remove(folder).then(removed -> Promise.rejected(error)));
  }

  /** A name for a folder that {@link #sweep} removes if its maker does not. */
  static String newFolder(Platform platform) {
    return FOLDER + "/" + (long) platform.clock().wallTime() + "-" + platform.randomId();
  }

  private static Store clean(Store store, Sqlite copy) {
    try {
      Receipts.removeFrom(copy);
      copy.checkpoint();
    } finally {
      copy.connection.close();
    }
    // These two bytes say "no WAL", so that it opens anywhere, read-only or in memory too.
    store.main().write(new byte[] {1, 1}, 0, 2, 18);
    store.main().flush();
    return store;
  }

  private static Promise<Blob> detach(
      Blob file, Platform platform, FileSystem system, String folder) {
    Values values = platform.values();
    return file.read()
        .then(
            bytes ->
                system.remove(folder).map(removed -> values.join(List.of(values.bytes(bytes)))));
  }

  /** Removes the exports that have had their hour. It never fails. */
  static Promise<Void> sweep(Platform platform) {
    FileSystem system = Objects.requireNonNull(platform.files());
    // Times since 2001 have 13 digits until 2286, so the names sort by age.
    String oldest = "" + (long) (platform.clock().wallTime() - LIFETIME);
    return system
        .list(FOLDER)
        .then(
            names -> {
              Promise<Void> swept = Promise.done();
              for (String name : names) {
                if (name.compareTo(oldest) < 0) {
                  swept = swept.then(previous -> system.remove(FOLDER + "/" + name));
                }
              }
              return swept;
            })
        .recover(busy -> Promise.done());
  }
}
