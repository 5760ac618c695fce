package dev.tabbaton.files;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.PlatformException;
import java.util.ArrayList;
import java.util.List;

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
    return markers(system, folder)
        .then(
            names -> {
              if (!names.isEmpty()) {
                return Promise.resolved(names.get(0).substring(PREFIX.length()));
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

  /** The names of the folder's files that mark its epoch. Removing them ends it. */
  public static Promise<List<String>> markers(FileSystem system, String folder) {
    return system
        .list(folder)
        .map(
            names -> {
              List<String> markers = new ArrayList<>(names);
              markers.removeIf(name -> !name.startsWith(PREFIX));
              return markers;
            });
  }

  /** An epoch that the folder had earlier. */
  public static Epoch known(FileSystem system, String folder, String id) {
    return new Epoch(system, folder, id);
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
