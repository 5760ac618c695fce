package dev.tabbaton.internal.files;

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
  private static final String PREFIX = Names.RESERVED + "epoch-";

  private final FileSystem system;

  /** The marker's path. */
  private final String id;

  /** An epoch that a folder had earlier, or has now. */
  public Epoch(FileSystem system, String id) {
    this.system = system;
    this.id = id;
  }

  /** The folder's epoch, which becomes {@code fresh} if it has none. Only the owner may ask. */
  public static Promise<Epoch> of(FileSystem system, String folder, String fresh) {
    return markers(system, folder)
        .then(
            names -> {
              String id = folder + "/" + (names.isEmpty() ? PREFIX + fresh : names.get(0));
              return (names.isEmpty() ? FileSet.touch(system, id) : Promise.done())
                  .map(there -> new Epoch(system, id));
            });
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

  public FileSystem system() {
    return system;
  }

  public String folder() {
    return id.substring(0, id.lastIndexOf('/'));
  }

  public String id() {
    return id;
  }

  /** Whether the folder is still the same one. An error that says nothing of that counts as yes. */
  public Promise<Boolean> isCurrent() {
    return system
        .read(id)
        .map(marker -> true)
        .recover(
            error -> Promise.resolved(!PlatformException.is(error, PlatformException.NOT_FOUND)));
  }
}
