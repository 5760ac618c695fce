package dev.tabbaton.browser.sqlite;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.platform.SyncFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * SQLite's view of files that are already open. No other worker has them, and there is nothing to
 * create or delete: a file exists if it is not empty.
 */
final class Vfs {
  private static final int OK = 0;
  private static final int BUSY = 5;
  private static final int NOMEM = 7;
  private static final int FULL = 13;
  private static final int CANTOPEN = 14;
  private static final int IOERR_READ = 266;
  private static final int IOERR_SHORT_READ = 522;
  private static final int IOERR_WRITE = 778;
  private static final int IOERR_FSYNC = 1034;
  private static final int IOERR_TRUNCATE = 1546;
  private static final int IOERR_FSTAT = 1802;
  private static final int LOCK_SHARED = 1;

  // The offsets of fields in an sqlite3_vfs.
  private static final int X_OPEN = 24;
  private static final int X_RANDOMNESS = 56;

  /** What {@code bridge.wat} calls: SQLite's own methods, with their arguments. */
  interface Methods extends JSObject {
    int open(int vfs, int name, int file, int flags, int out);

    int remove(int vfs, int name);

    int access(int vfs, int name, int flags, int out);

    int fullName(int vfs, int name, int room, int out);

    int random(int vfs, int count, int out);

    int close(int file);

    int read(int file, int pointer, int length, long at);

    int write(int file, int pointer, int length, long at);

    int truncate(int file, long size);

    int sync(int file);

    int size(int file, int out);

    int lock(int file, int level);

    int mapIndex(int file, int region, int size, int extend, int out);

    int lockIndex(int file, int first, int count, int flags);

    int unmapIndex(int file);
  }

  private static final class Mounted {
    final SyncFile file;
    final LogIndex index;
    final boolean temporary;
    int opened;

    Mounted(SyncFile file, LogIndex index, boolean temporary) {
      this.file = file;
      this.index = index;
      this.temporary = temporary;
    }
  }

  /** An {@code sqlite3_file}, which has its place in {@link #open} after its methods. */
  private record Opened(Mounted mounted, LogIndex.User user) {}

  /** What a file last threw. It cannot be thrown through SQLite, which only gets a code. */
  @Nullable RuntimeException failure;

  @Nullable Supplier<SyncFile> temporaryFiles;

  private final Wasm wasm;
  private final Map<String, Mounted> byName = new HashMap<>();
  private final List<@Nullable Opened> open = new ArrayList<>();
  private final int fileMethods;

  /** Takes the place of the default VFS's files. Time stays with that one. */
  Vfs(Wasm wasm, Bridge bridge) {
    this.wasm = wasm;
    fileMethods = wasm.allocate(4 + 4 * Bridge.VFS_METHODS);
    wasm.poke(fileMethods, 2); // The version with shared memory.
    for (int i = 0; i < Bridge.VFS_METHODS; i++) {
      wasm.poke(fileMethods + 4 + 4 * i, bridge.pointer(Bridge.FILE_METHODS + i));
    }
    int vfs = wasm.exports.findVfs(0);
    for (int i = 0; i < 4; i++) {
      wasm.poke(vfs + X_OPEN + 4 * i, bridge.pointer(Bridge.VFS_METHODS + i));
    }
    wasm.poke(vfs + X_RANDOMNESS, bridge.pointer(Bridge.RANDOMNESS));
  }

  void mount(String name, SyncFile database, SyncFile wal, SyncFile journal) {
    LogIndex index = new LogIndex(wasm);
    byName.put(name, new Mounted(database, index, false));
    byName.put(name + "-wal", new Mounted(wal, index, false));
    byName.put(name + "-journal", new Mounted(journal, index, false));
  }

  void unmount(String name) {
    byName.remove(name);
    byName.remove(name + "-wal");
    byName.remove(name + "-journal");
  }

  Methods methods() {
    return new Methods() {
      @Override
      public int open(int vfs, int name, int file, int flags, int out) {
        Mounted found = name == 0 ? temporary() : byName.get(wasm.text(name));
        wasm.poke(file, found == null ? 0 : fileMethods);
        if (found == null) {
          return CANTOPEN;
        } else if (out != 0) {
          wasm.poke(out, flags);
        }
        int place = 0;
        while (place < open.size() && open.get(place) != null) {
          place++;
        }
        if (place == open.size()) {
          open.add(null);
        }
        open.set(place, new Opened(found, new LogIndex.User()));
        wasm.poke(file + 4, place);
        found.opened++;
        return OK;
      }

      @Override
      public int remove(int vfs, int name) {
        Mounted found = byName.get(wasm.text(name));
        return found == null ? IOERR_TRUNCATE : on(found.file, IOERR_TRUNCATE, Vfs::empty);
      }

      @Override
      public int access(int vfs, int name, int flags, int out) {
        Mounted found = byName.get(wasm.text(name));
        wasm.poke(out, 0);
        return found == null
            ? OK
            : on(found.file, IOERR_FSTAT, file -> wasm.poke(out, file.size() > 0 ? 1 : 0));
      }

      @Override
      public int fullName(int vfs, int name, int room, int out) {
        System.arraycopy(wasm.heap(), name, wasm.heap(), out, wasm.text(name).length() + 1);
        return OK;
      }

      @Override
      public int random(int vfs, int count, int out) {
        fillRandomly(wasm.exports, out, count);
        return count;
      }

      @Override
      public int close(int file) {
        Mounted mounted = opened(file).mounted;
        open.set(wasm.peek(file + 4), null);
        mounted.opened--;
        return mounted.temporary ? on(mounted.file, IOERR_TRUNCATE, SyncFile::close) : OK;
      }

      @Override
      public int read(int file, int pointer, int length, long at) {
        try {
          int got = opened(file).mounted.file.read(wasm.heap(), pointer, length, at);
          if (got == length) {
            return OK;
          }
          Arrays.fill(wasm.heap(), pointer + got, pointer + length, (byte) 0);
          return IOERR_SHORT_READ;
        } catch (RuntimeException e) {
          return failed(e, IOERR_READ);
        }
      }

      @Override
      public int write(int file, int pointer, int length, long at) {
        try {
          opened(file).mounted.file.write(wasm.heap(), pointer, length, at);
          return OK;
        } catch (RuntimeException e) {
          return failed(e, IOERR_WRITE);
        }
      }

      @Override
      public int truncate(int file, long size) {
        return on(opened(file).mounted.file, IOERR_TRUNCATE, found -> found.truncate(size));
      }

      @Override
      public int sync(int file) {
        return on(opened(file).mounted.file, IOERR_FSYNC, SyncFile::flush);
      }

      @Override
      public int size(int file, int out) {
        return on(
            opened(file).mounted.file,
            IOERR_FSTAT,
            found -> Packed.view(wasm.heap()).putLong(out, found.size()));
      }

      /** A connection that closes asks for more, and deletes the log if it gets it. */
      @Override
      public int lock(int file, int level) {
        return level > LOCK_SHARED && opened(file).mounted.opened > 1 ? BUSY : OK;
      }

      @Override
      public int mapIndex(int file, int region, int size, int extend, int out) {
        Opened opened = opened(file);
        int pointer = opened.mounted.index.map(opened.user, region, size, extend != 0);
        wasm.poke(out, pointer);
        return pointer == 0 && extend != 0 ? NOMEM : OK;
      }

      @Override
      public int lockIndex(int file, int first, int count, int flags) {
        Opened opened = opened(file);
        return opened.mounted.index.lock(opened.user, first, count, flags) ? OK : BUSY;
      }

      @Override
      public int unmapIndex(int file) {
        Opened opened = opened(file);
        opened.mounted.index.unmap(opened.user);
        return OK;
      }
    };
  }

  private @Nullable Mounted temporary() {
    return temporaryFiles == null
        ? null
        : new Mounted(temporaryFiles.get(), new LogIndex(wasm), true);
  }

  private Opened opened(int file) {
    return Objects.requireNonNull(open.get(wasm.peek(file + 4)));
  }

  private static void empty(SyncFile file) {
    if (file.size() > 0) {
      file.truncate(0);
      file.flush();
    }
  }

  private int on(SyncFile file, int errorCode, Consumer<SyncFile> action) {
    try {
      action.accept(file);
      return OK;
    } catch (RuntimeException e) {
      return failed(e, errorCode);
    }
  }

  private int failed(RuntimeException error, int errorCode) {
    failure = error;
    return BatonException.is(error, Code.QUOTA) ? FULL : errorCode;
  }

  @JSBody(
      params = {"exports", "at", "count"},
      script = "crypto.getRandomValues(new Uint8Array(exports.memory.buffer, at, count));")
  private static native void fillRandomly(JSObject exports, int at, int count);
}
