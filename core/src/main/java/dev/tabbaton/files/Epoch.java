package dev.tabbaton.files;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.PlatformException;

/**
 * Tells a folder from its successor of the same name, by an empty file with a random name.
 *
 * <p>An open handle cannot tell: after site data is cleared, Chromium goes on writing and flushing
 * into the deleted file.
 */
public final class Epoch {
  /** Names that start with this are the library's own. */
  public static final String RESERVED = ".tab-baton-";

  private static final String PREFIX = RESERVED + "epoch-";

  private final FileSystem system;
  private final String folder;
  private final String id;

  private Epoch(FileSystem system, String folder, String id) {
    this.system = system;
    this.folder = folder;
    this.id = id;
  }

  /** The folder's epoch, which becomes {@code fresh} if it has none. Only the owner may ask. */
  public static Promise<Epoch> of(FileSystem system, String folder, String fresh) {
    return system
        .list(folder)
        .then(
            names -> {
              for (String name : names) {
                if (name.startsWith(PREFIX)) {
                  return Promise.resolved(name.substring(PREFIX.length()));
                }
              }
              return system
                  .open(folder + "/" + PREFIX + fresh)
                  .map(
                      marker -> {
                        marker.close();
                        return fresh;
                      });
            })
        .map(id -> new Epoch(system, folder, id))
        .recover(error -> Promise.rejected(StorageErrors.of(error, "open", folder)));
  }

  public String id() {
    return id;
  }

  /** Whether the folder is still the same one. An error that says nothing of that counts as yes. */
  public Promise<Boolean> isCurrent() {
    return system
        .read(folder + "/" + PREFIX + id)
        .map(marker -> true)
        .recover(
            error -> Promise.resolved(!PlatformException.is(error, PlatformException.NOT_FOUND)));
  }
}
