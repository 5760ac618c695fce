package dev.tabbaton.browser;

import dev.tabbaton.platform.SyncFile;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A {@code FileSystemSyncAccessHandle}. It reads and writes the caller's memory in place. */
final class BrowserSyncFile implements SyncFile {
  private final JSObject handle;

  BrowserSyncFile(JSObject handle) {
    this.handle = handle;
  }

  @Override
  public long size() {
    try {
      return (long) sizeOf(handle);
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public int read(byte[] into, int offset, int length, long at) {
    try {
      return readAt(handle, BrowserValues.view(into, offset, length), (double) at);
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public int write(byte[] from, int offset, int length, long at) {
    try {
      return writeAt(handle, BrowserValues.view(from, offset, length), (double) at);
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public void truncate(long size) {
    try {
      resize(handle, (double) size);
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public void flush() {
    try {
      sync(handle);
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public void close() {
    shut(handle);
  }

  @JSBody(params = "handle", script = "return handle.getSize();")
  private static native double sizeOf(JSObject handle);

  @JSBody(
      params = {"handle", "bytes", "position"},
      script = "return handle.read(bytes, {at: position});")
  private static native int readAt(JSObject handle, JSObject bytes, double position);

  @JSBody(
      params = {"handle", "bytes", "position"},
      script = "return handle.write(bytes, {at: position});")
  private static native int writeAt(JSObject handle, JSObject bytes, double position);

  @JSBody(
      params = {"handle", "size"},
      script = "handle.truncate(size);")
  private static native void resize(JSObject handle, double size);

  @JSBody(params = "handle", script = "handle.flush();")
  private static native void sync(JSObject handle);

  /** Closing can fail only on a handle that the browser has already taken away. */
  @JSBody(params = "handle", script = "try { handle.close(); } catch (error) {}")
  private static native void shut(JSObject handle);
}
