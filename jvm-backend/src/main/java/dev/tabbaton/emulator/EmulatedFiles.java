package dev.tabbaton.emulator;

import dev.tabbaton.async.Promise;
import dev.tabbaton.emulator.model.Context;
import dev.tabbaton.emulator.model.Disk;
import dev.tabbaton.emulator.model.DiskFile;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import java.util.List;
import java.util.function.Supplier;

/** The file system port. */
final class EmulatedFiles implements FileSystem {
  private final Context context;
  private final Disk disk;

  EmulatedFiles(Context context) {
    this.context = context;
    this.disk = context.world().disk();
  }

  @Override
  public Promise<SyncFile> open(String path) {
    if (context.kind() != Context.Kind.WORKER) {
      return Promise.rejected(
          new PlatformException("TypeError", "Only a dedicated worker has sync access handles."));
    }
    Promise<SyncFile> opened = new Promise<>();
    disk.openLater(context, path, opened::resolve, opened::reject);
    return opened;
  }

  @Override
  public Promise<Blob> read(String path) {
    return call(
        () -> {
          DiskFile file = disk.file(path);
          if (file == null) {
            throw new PlatformException(
                PlatformException.NOT_FOUND, "There is no file \"" + path + "\".");
          }
          long version = file.version();
          return new EmulatedBlob(
              context, file.contents(), () -> file.version() == version && !file.isRemoved());
        });
  }

  @Override
  public Promise<Void> makeFolder(String path) {
    return call(() -> {
          disk.createFolder(path);
          return true;
        })
        .toVoid();
  }

  @Override
  public Promise<List<String>> list(String path) {
    return call(() -> disk.list(path));
  }

  @Override
  public Promise<Void> remove(String path) {
    return call(() -> {
          disk.remove(path);
          return true;
        })
        .toVoid();
  }

  private <T> Promise<T> call(Supplier<T> work) {
    Promise<T> result = new Promise<>();
    context.world().storageCall(context, work, result::resolve, result::reject);
    return result;
  }
}
