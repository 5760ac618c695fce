package dev.tabbaton.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of one folder that an owner needs. It has all of them or none. */
public final class FileSet {
  private final Map<String, OwnedFile> files = new LinkedHashMap<>();
  private final Promise<FileSet> opened = new Promise<>();
  private int missing;
  private @Nullable Throwable failure;

  private FileSet() {}

  /** Creates what is missing, and waits out ghost handles. It deletes nothing, whatever fails. */
  public static Promise<FileSet> open(
      FileSystem system, Clock clock, String folder, List<String> names) {
    return open(system, clock, folder, names, new Signal());
  }

  /** The same, but it stops waiting when {@code stop} aborts. */
  public static Promise<FileSet> open(
      FileSystem system, Clock clock, String folder, List<String> names, Signal stop) {
    return Ghosts.outwait(clock, stop, () -> new FileSet().openAll(system, folder, names))
        .recover(error -> Promise.rejected(StorageErrors.of(error, "open", folder)));
  }

  private Promise<FileSet> openAll(FileSystem system, String folder, List<String> names) {
    missing = names.size() + 1;
    for (String name : names) {
      String path = folder + "/" + name;
      system
          .open(path)
          .listen(
              file -> {
                files.put(name, new OwnedFile(file, path));
                oneSettled();
              },
              error -> {
                failure = error;
                oneSettled();
              });
    }
    oneSettled();
    return opened;
  }

  private void oneSettled() {
    if (--missing > 0) {
      return;
    }
    if (failure == null) {
      opened.resolve(this);
    } else {
      close();
      opened.reject(failure);
    }
  }

  public OwnedFile get(String name) {
    OwnedFile file = files.get(name);
    if (file == null) {
      throw new BatonException(Code.MISUSE, "\"" + name + "\" is not one of the declared files.");
    }
    return file;
  }

  public void flush() {
    files.values().forEach(OwnedFile::flush);
  }

  public void close() {
    for (OwnedFile file : files.values()) {
      file.close();
    }
  }
}
