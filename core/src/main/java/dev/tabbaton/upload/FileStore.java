package dev.tabbaton.upload;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;

/** Where files wait while no tab is open. */
public interface FileStore {
  /** Storing a large file blocks its database, so in a browser the copies need their own. */
  Records copies();

  /** Whether a copy of this size would leave the application room. */
  default Promise<Boolean> hasRoomFor(long size) {
    return Promise.resolved(true);
  }

  /** The file behind a handle, as it is now. {@code ask} lets it ask the user's permission. */
  default Promise<UploadFile> reopen(Value handle, boolean ask) {
    return Promise.rejected(
        new PlatformException("NotSupportedError", "This store has no handles."));
  }
}
