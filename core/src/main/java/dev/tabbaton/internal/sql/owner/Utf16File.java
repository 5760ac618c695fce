package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.Promise;
import dev.tabbaton.internal.files.FileSet;
import dev.tabbaton.internal.owner.OwnerContext;
import dev.tabbaton.internal.sql.wire.Layout;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.Value;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a staged UTF-16 database into a UTF-8 one, since SQLite's wasm build reads no other. */
final class Utf16File {
  /** Where the header says 1 for UTF-8, 2 for UTF-16le and 3 for UTF-16be. */
  private static final int ENCODING = 59;

  /** Opens a store, as {@link Sqlite}'s constructor does. */
  interface Opener {
    Sqlite open(Store store, @Nullable Value pragmas);
  }

  private Utf16File() {}

  /** Leaves any other file as it is. */
  static Promise<Void> convert(
      Platform platform,
      OwnerContext owner,
      Store staged,
      Copier copier,
      Opener opener,
      BooleanSupplier late) {
    byte[] encoding = new byte[1];
    staged.main().read(encoding, 0, 1, ENCODING);
    if (encoding[0] != 2 && encoding[0] != 3) {
      return Promise.done();
    }
    staged.main().write(new byte[] {1}, 0, 1, ENCODING);
    FileSystem system = owner.system();
    String folder = owner.folder() + "/" + Layout.CONVERSION;
    return system
        .remove(folder)
        .then(emptied -> FileSet.open(system, platform.clock(), folder, Store.names(Layout.MAIN)))
        .then(
            files -> {
              Store fresh = Store.in(files, Layout.MAIN);
              return Promise.attempt(
                      () -> {
                        rebuild(platform, staged, fresh, opener, encoding[0] == 3, late);
                        staged.dropLogs();
                        return copier.copy(fresh.main(), 0, fresh.main().size(), staged.main());
                      })
                  .always(files::close);
            })
        .then(copied -> system.remove(folder))
        .recover(error -> system.remove(folder).then(removed -> Promise.rejected(error)));
  }

  private static void rebuild(
      Platform platform,
      Store from,
      Store to,
      Opener opener,
      boolean bigEndian,
      BooleanSupplier late) {
    Sqlite source = opener.open(from, null);
    try {
      var shape = platform.values().list().add("foreign_keys").add("0");
      for (String pragma : new String[] {"page_size", "auto_vacuum"}) {
        shape.add(pragma).add("" + (int) source.number("PRAGMA " + pragma));
      }
      Sqlite target = opener.open(to, shape);
      try {
        source.connection.onProgress(late, Promise::done);
        target.connection.onProgress(late, Promise::done);
        new Utf16Copy(source, target, bigEndian).run();
        target.checkpoint();
      } finally {
        target.connection.close();
      }
    } finally {
      source.connection.close();
    }
  }
}
