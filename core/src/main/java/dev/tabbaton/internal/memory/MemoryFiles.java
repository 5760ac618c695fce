package dev.tabbaton.internal.memory;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An origin's private file system. */
final class MemoryFiles {
  private static final int LARGEST = 1 << 30;

  private final Map<String, File> files = new LinkedHashMap<>();
  private final Set<String> folders = new LinkedHashSet<>();

  private static final class File {
    byte[] bytes = new byte[0];
    int size;
    @Nullable Handle handle;

    /** What lies past the size is always zeros. */
    void resize(long wanted) {
      if (wanted > LARGEST) {
        throw new PlatformException(
            PlatformException.QUOTA_EXCEEDED, "A file in memory holds up to 1 GiB.");
      } else if (wanted > bytes.length || wanted < size) {
        byte[] moved = new byte[(int) Math.min(LARGEST, wanted < size ? wanted : 2 * wanted)];
        System.arraycopy(bytes, 0, moved, 0, Math.min(size, moved.length));
        bytes = moved;
      }
      size = (int) wanted;
    }
  }

  private static final class Handle implements SyncFile {
    final MemoryContext context;
    private final File file;

    Handle(MemoryContext context, File file) {
      this.context = context;
      this.file = file;
      file.handle = this;
    }

    private File open() {
      if (file.handle != this) {
        throw new PlatformException(PlatformException.INVALID_STATE, "The handle is closed.");
      }
      return file;
    }

    @Override
    public long size() {
      return open().size;
    }

    @Override
    public int read(byte[] into, int offset, int length, long at) {
      int count = (int) Math.max(0, Math.min(length, size() - at));
      if (count > 0) {
        System.arraycopy(file.bytes, (int) at, into, offset, count);
      }
      return count;
    }

    @Override
    public int write(byte[] from, int offset, int length, long at) {
      file.resize(Math.max(size(), at + length));
      System.arraycopy(from, offset, file.bytes, (int) at, length);
      return length;
    }

    @Override
    public void truncate(long size) {
      open().resize(size);
    }

    @Override
    public void flush() {
      open();
    }

    @Override
    public void close() {
      file.handle = file.handle == this ? null : file.handle;
    }
  }

  FileSystem seenFrom(MemoryContext context) {
    return new FileSystem() {
      @Override
      public Promise<SyncFile> open(String path) {
        return context.later(
            () -> {
              addFolder(parentOf(path));
              return new Handle(
                  context, closed(path, files.computeIfAbsent(path, key -> new File())));
            });
      }

      @Override
      public Promise<Blob> read(String path) {
        return context.later(() -> contents(context.values(), path));
      }

      @Override
      public Promise<Void> makeFolder(String path) {
        return context.later(() -> addFolder(path)).toVoid();
      }

      @Override
      public Promise<List<String>> list(String path) {
        return context.later(() -> namesIn(path));
      }

      @Override
      public Promise<Void> remove(String path) {
        return context.later(() -> removeAll(path)).toVoid();
      }
    };
  }

  void closeAll(MemoryContext context) {
    for (File file : files.values()) {
      if (file.handle != null && file.handle.context == context) {
        file.handle = null;
      }
    }
  }

  private Blob contents(Values values, String path) {
    File file = files.get(path);
    if (file == null) {
      throw new PlatformException(PlatformException.NOT_FOUND, "There is no " + path + ".");
    }
    return values.join(List.of(values.bytes(file.bytes))).slice(0, file.size);
  }

  private boolean addFolder(String path) {
    return path.isEmpty() || (folders.add(path) && addFolder(parentOf(path)));
  }

  private List<String> namesIn(String folder) {
    List<String> names = new ArrayList<>();
    for (String path : allPaths()) {
      if (parentOf(path).equals(folder)) {
        names.add(path.substring(path.lastIndexOf('/') + 1));
      }
    }
    return names;
  }

  private boolean removeAll(String top) {
    List<String> doomed = allPaths();
    doomed.removeIf(path -> !path.equals(top) && !path.startsWith(top + "/"));
    for (String path : doomed) {
      File file = files.get(path);
      if (file != null) {
        closed(path, file);
      }
    }
    for (String path : doomed) {
      files.remove(path);
      folders.remove(path);
    }
    return true;
  }

  private List<String> allPaths() {
    List<String> paths = new ArrayList<>(folders);
    files.forEach((path, file) -> paths.add(path));
    return paths;
  }

  private static File closed(String path, File file) {
    if (file.handle != null) {
      throw new PlatformException(PlatformException.NO_MODIFICATION_ALLOWED, path + " is open.");
    }
    return file;
  }

  private static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
