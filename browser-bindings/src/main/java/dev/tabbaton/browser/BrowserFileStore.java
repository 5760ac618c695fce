package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import dev.tabbaton.upload.FileStore;
import dev.tabbaton.upload.UploadFile;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** Copies of files in a database of their own, and files behind {@code FileSystemFileHandle}s. */
public final class BrowserFileStore implements FileStore {
  private final Records copies =
      new BrowserRecords(new IdbConnection("tab-baton-files"), IdbConnection.STORE);
  private final boolean keepCopies;

  public BrowserFileStore(boolean keepCopies) {
    this.keepCopies = keepCopies;
  }

  /** Reads a {@code File}. Its bytes are sliced, which makes the browser notice a later edit. */
  public static UploadFile read(JSObject file, @Nullable Value handle) {
    Blob bytes = JsValue.wrap(file).asBlob();
    return new UploadFile(
        Js.text(file, "name"),
        Js.text(file, "type"),
        Js.number(file, "lastModified"),
        bytes.slice(0, bytes.size()),
        handle);
  }

  @Override
  public Records copies() {
    return copies;
  }

  /** A copy may take half of what is free. */
  @Override
  public Promise<Boolean> hasRoomFor(long size) {
    return keepCopies
        ? Promises.fromPlatform(freeBytes()).map(free -> (double) size <= free.asNumber() / 2)
        : Promise.resolved(false);
  }

  @Override
  public Promise<UploadFile> reopen(Value handle, boolean ask) {
    return Promises.fromPlatform(fileOf(JsValue.unwrap(handle), ask))
        .map(file -> read(JsValue.unwrap(file), handle));
  }

  /** An insecure context cannot ask, so there the quota itself is the limit. */
  @JSBody(
      script =
          """
          if (!navigator.storage) return Infinity;
          return navigator.storage.estimate().then(function(space) { return space.quota - space.usage; });
          """)
  private static native JSObject freeBytes();

  @JSBody(
      params = {"handle", "ask"},
      script =
          """
          var read = function() { return handle.getFile(); };
          return ask && handle.requestPermission ? handle.requestPermission().then(read, read) : read();
          """)
  private static native JSObject fileOf(JSObject handle, boolean ask);
}
