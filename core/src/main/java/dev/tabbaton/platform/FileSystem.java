package dev.tabbaton.platform;

import dev.tabbaton.async.Promise;
import java.util.List;

/** The origin private file system. A path is names joined by {@code /}. */
public interface FileSystem {
  /**
   * Takes the one sync access handle of a file, creating the file and its folders if need be. Only
   * in a dedicated worker. Rejects with {@code NoModificationAllowedError} while another handle is
   * open, even one whose worker is gone.
   */
  Promise<SyncFile> open(String path);

  /** The file as it is now, open or not. Rejects with {@code NotFoundError}. */
  Promise<Blob> read(String path);

  /** Makes a folder and those above it, unless they are there. */
  Promise<Void> makeFolder(String path);

  /** The names in a folder. Empty if there is no such folder. */
  Promise<List<String>> list(String path);

  /**
   * Removes a file, or a folder with all it holds, if there is one. Rejects with {@code
   * NoModificationAllowedError} while any of it is open.
   */
  Promise<Void> remove(String path);
}
