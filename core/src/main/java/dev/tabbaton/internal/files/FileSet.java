package dev.tabbaton.internal.files;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.platform.Clock;
import dev.tabbaton.platform.FileSystem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The files of one folder that an owner needs. It has all of them or none. */
public final class FileSet {
  private final Map<String, TypedFile> files = new LinkedHashMap<>();
  private final Promise<FileSet> opened = new Promise<>();
  private final Promise<BatonException> broken = new Promise<>();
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

  /** Makes an empty file, unless there is one. */
  public static Promise<Void> touch(FileSystem system, String path) {
    return system
        .open(path)
        .then(
            file -> {
              file.close();
              return Promise.done();
            });
  }

  private Promise<FileSet> openAll(FileSystem system, String folder, List<String> names) {
    missing = names.size() + 1;
    for (String name : names) {
      String path = folder + "/" + name;
      system
          .open(path)
          .listen(
              file -> {
                files.put(name, new TypedFile(file, path, broken::resolve));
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

  public TypedFile get(String name) {
    return Objects.requireNonNull(files.get(name));
  }

  /**
   * Resolves, from inside the operation, with the first I/O error of any of the files. Their
   * handles may then be dead, and what was written to them since the last flush may be lost.
   */
  public Promise<BatonException> broken() {
    return broken;
  }

  /** The bytes that were cut off the files, for which {@link #reopenCut} would return the quota. */
  public long cut() {
    long cut = 0;
    for (TypedFile file : files.values()) {
      cut += file.cut;
    }
    return cut;
  }

  /**
   * Chromium charges a file for the largest size that its handle has seen, until that is closed.
   * Use none of the files meanwhile.
   */
  public Promise<Void> reopenCut(FileSystem system, Clock clock) {
    Promise<Void> all = Promise.done();
    for (TypedFile file : files.values()) {
      if (file.cut > 0) {
        all = all.then(previous -> reopen(file, system, clock));
      }
    }
    return all;
  }

  private Promise<Void> reopen(TypedFile file, FileSystem system, Clock clock) {
    file.flush();
    file.close();
    return Ghosts.outwait(clock, new Signal(), () -> system.open(file.path))
        .then(
            handle -> {
              file.resume(handle);
              return Promise.done();
            })
        .recover(
            error -> {
              broken.resolve(StorageErrors.unavailable(error, "open", file.path));
              return Promise.rejected(error);
            });
  }

  public void flush() {
    files.values().forEach(TypedFile::flush);
  }

  public void close() {
    for (TypedFile file : files.values()) {
      file.close();
    }
  }
}
