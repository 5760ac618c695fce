package dev.tabbaton.upload;

import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Value;
import org.jspecify.annotations.Nullable;

/**
 * A file that the user picked.
 *
 * @param handle its {@code FileSystemFileHandle}, if it came with one
 */
public record UploadFile(
    String name, String type, double lastModified, Blob bytes, @Nullable Value handle) {
  public UploadFile(String name, Blob bytes) {
    this(name, "", 0, bytes, null);
  }
}
