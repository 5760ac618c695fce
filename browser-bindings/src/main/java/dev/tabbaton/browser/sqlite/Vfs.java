package dev.tabbaton.browser.sqlite;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.platform.SyncFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/**
 * SQLite's view of files that are already open. There is nothing to lock, since their handles are
 * exclusive, and nothing to create or delete: a file exists if it is not empty.
 */
final class Vfs {
  private static final int OK = 0;
  private static final int FULL = 13;
  private static final int CANTOPEN = 14;
  private static final int IOERR_READ = 266;
  private static final int IOERR_SHORT_READ = 522;
  private static final int IOERR_WRITE = 778;
  private static final int IOERR_FSYNC = 1034;
  private static final int IOERR_TRUNCATE = 1546;
  private static final int IOERR_FSTAT = 1802;

  @JSFunctor
  private interface Method extends JSObject {
    int call(int subject, int other);
  }

  @JSFunctor
  private interface Transfer extends JSObject {
    int call(int file, int pointer, int length, long at);
  }

  private final Wasm wasm;
  private final Map<String, SyncFile> byName = new HashMap<>();
  private final Map<Integer, SyncFile> byPointer = new HashMap<>();
  private final int methods;

  /** What a file last threw. It cannot be thrown through SQLite, which only gets a code. */
  @Nullable RuntimeException failure;

  /** Becomes the default VFS. */
  Vfs(Wasm wasm) {
    this.wasm = wasm;
    methods =
        install(
            wasm.sqlite3,
            this::open,
            (name, unused) -> on(byName.get(wasm.text(name)), IOERR_TRUNCATE, this::delete),
            this::access,
            (file, unused) -> byPointer.remove(file) == null ? CANTOPEN : OK,
            (file, out) ->
                on(
                    byPointer.get(file),
                    IOERR_FSTAT,
                    open -> Packed.view(wasm.heap()).putLong(out, open.size())),
            (file, unused) -> on(byPointer.get(file), IOERR_FSYNC, SyncFile::flush),
            (file, unused, unused2, size) ->
                on(byPointer.get(file), IOERR_TRUNCATE, open -> open.truncate(size)),
            this::read,
            (file, pointer, length, at) ->
                on(
                    byPointer.get(file),
                    IOERR_WRITE,
                    open -> open.write(wasm.heap(), pointer, length, at)));
  }

  void mount(String name, SyncFile database, SyncFile wal, SyncFile journal) {
    byName.put(name, database);
    byName.put(name + "-wal", wal);
    byName.put(name + "-journal", journal);
  }

  void unmount(String name) {
    byName.remove(name);
    byName.remove(name + "-wal");
    byName.remove(name + "-journal");
  }

  private int open(int name, int file) {
    SyncFile found = name == 0 ? null : byName.get(wasm.text(name));
    wasm.poke(file, found == null ? 0 : methods);
    if (found == null) {
      return CANTOPEN;
    }
    byPointer.put(file, found);
    return OK;
  }

  private void delete(SyncFile file) {
    if (file.size() > 0) {
      file.truncate(0);
      file.flush();
    }
  }

  private int access(int name, int out) {
    SyncFile found = byName.get(wasm.text(name));
    wasm.poke(out, 0);
    return found == null
        ? OK
        : on(found, IOERR_FSTAT, file -> wasm.poke(out, file.size() > 0 ? 1 : 0));
  }

  private int read(int file, int pointer, int length, long at) {
    int[] got = {length};
    int code =
        on(
            byPointer.get(file),
            IOERR_READ,
            open -> got[0] = open.read(wasm.heap(), pointer, length, at));
    if (got[0] == length) {
      return code;
    }
    Arrays.fill(wasm.heap(), pointer + got[0], pointer + length, (byte) 0);
    return IOERR_SHORT_READ;
  }

  private int on(@Nullable SyncFile file, int errorCode, Consumer<SyncFile> action) {
    if (file == null) {
      return errorCode;
    }
    try {
      action.accept(file);
      return OK;
    } catch (RuntimeException e) {
      failure = e;
      return BatonException.is(e, Code.QUOTA) ? FULL : errorCode;
    }
  }

  /** Gives the address of the file methods. Time and randomness stay with the built-in VFS. */
  @JSBody(
      params = {
        "sqlite3",
        "open",
        "remove",
        "access",
        "close",
        "size",
        "sync",
        "truncate",
        "read",
        "write"
      },
      script =
          """
          var capi = sqlite3.capi, wasm = sqlite3.wasm;
          var io = new capi.sqlite3_io_methods(), vfs = new capi.sqlite3_vfs();
          var builtIn = new capi.sqlite3_vfs(capi.sqlite3_vfs_find(null));
          io.$iVersion = 1;
          vfs.$iVersion = 2;
          vfs.$szOsFile = capi.sqlite3_file.structInfo.sizeof;
          vfs.$mxPathname = 64;
          ['$xRandomness', '$xSleep', '$xCurrentTime', '$xCurrentTimeInt64'].forEach(function(key) {
            vfs[key] = builtIn[key];
          });
          sqlite3.vfs.installVfs({
            io: {struct: io, methods: {
              xClose: function(file) { return close(file, 0); },
              xRead: read,
              xWrite: write,
              xTruncate: function(file, length) { return truncate(file, 0, 0, length); },
              xSync: function(file) { return sync(file, 0); },
              xFileSize: function(file, out) { return size(file, out); },
              xLock: function() { return 0; },
              xUnlock: function() { return 0; },
              xCheckReservedLock: function(file, out) { wasm.poke32(out, 0); return 0; },
              xFileControl: function() { return capi.SQLITE_NOTFOUND; },
              xSectorSize: function() { return 4096; },
              xDeviceCharacteristics: function() { return capi.SQLITE_IOCAP_POWERSAFE_OVERWRITE; }
            }},
            vfs: {struct: vfs, name: 'tab-baton', asDefault: true, methods: {
              xOpen: function(self, name, file, flags, out) {
                if (out) wasm.poke32(out, flags);
                return open(name, file);
              },
              xDelete: function(self, name) { return remove(name, 0); },
              xAccess: function(self, name, flags, out) { return access(name, out); },
              xFullPathname: function(self, name, room, out) {
                return wasm.cstrncpy(out, name, room) < room ? 0 : capi.SQLITE_CANTOPEN;
              }
            }}
          });
          return io.pointer;
          """)
  private static native int install(
      JSObject sqlite3,
      Method open,
      Method remove,
      Method access,
      Method close,
      Method size,
      Method sync,
      Transfer truncate,
      Transfer read,
      Transfer write);
}
