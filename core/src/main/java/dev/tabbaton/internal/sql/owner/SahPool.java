package dev.tabbaton.internal.sql.owner;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.internal.files.FileSet;
import dev.tabbaton.internal.sql.wire.Layout;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SyncFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a database out of a pool of SQLite's {@code opfs-sahpool} VFS. Each of the pool's files has
 * a random name, and starts with a 4 KiB header whose first bytes are the path that it stands for.
 */
final class SahPool {
  private static final int PATH = 512;
  private static final int HEADER = 4096;

  private final Platform platform;
  private final FileSystem system;
  private final String folder;
  private final double deadline;

  SahPool(Platform platform, String pool, double deadline) {
    this.platform = platform;
    FileSystem opfs = platform.files();
    if (opfs == null) {
      throw new BatonException(Code.STORAGE_UNAVAILABLE, "There is no OPFS here, so no pool.");
    }
    this.system = opfs;
    this.folder = pool + "/.opaque";
    this.deadline = deadline;
  }

  /** Copies the database with its log and journal. It holds the pool meanwhile, and writes none. */
  Promise<Void> copy(String path, Store target, Copier copier) {
    Signal late = new Signal();
    String busy = "The pool \"" + folder + "\" is still open in another tab or worker.";
    Subscription timer =
        platform
            .clock()
            .after(
                Math.min(5_000, deadline - platform.clock().now()),
                () -> late.abort(new BatonException(Code.FILE_BUSY, busy)));
    return system
        .list(folder)
        .then(
            names ->
                FileSet.open(system, platform.clock(), folder, names, late)
                    .then(
                        files ->
                            Promise.attempt(() -> copy(byPath(files, names), path, target, copier))
                                .always(files::close)))
        .always(timer::cancel);
  }

  private Promise<Void> copy(Map<String, SyncFile> pool, String name, Store target, Copier copier) {
    String path = pool.containsKey(name) || name.startsWith("/") ? name : "/" + name;
    if (!pool.containsKey(path)) {
      throw new BatonException(
          Code.MISUSE,
          "There is no \""
              + path
              + "\" in \""
              + folder
              + "\". It has: "
              + String.join(", ", pool.keySet())
              + ".");
    }
    return copy(pool.get(path), target.main(), copier)
        .then(done -> copy(pool.get(path + Layout.WAL), target.wal(), copier))
        .then(done -> copy(pool.get(path + Layout.JOURNAL), target.journal(), copier));
  }

  private static Promise<Void> copy(@Nullable SyncFile slot, SyncFile target, Copier copier) {
    return slot == null ? Promise.done() : copier.copy(slot, HEADER, slot.size(), target);
  }

  private Map<String, SyncFile> byPath(FileSet files, List<String> names) {
    Map<String, SyncFile> pool = new LinkedHashMap<>();
    for (String name : names) {
      byte[] header = new byte[PATH];
      files.get(name).read(header, 0, PATH, 0);
      int length = 0;
      while (length < PATH && header[length] != 0) {
        length++;
      }
      if (length > 0) {
        pool.put(platform.values().decode(header, 0, length), files.get(name));
      }
    }
    return pool;
  }
}
