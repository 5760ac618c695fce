package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserFileStore;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Value;
import dev.tabbaton.upload.FileStore;
import dev.tabbaton.upload.UploadOptions;
import dev.tabbaton.upload.Uploads;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** Behind {@code tab-baton/upload}. */
public final class UploadEntry {
  private static @Nullable Locks locks;

  private UploadEntry() {}

  /** The facade has checked {@code options}, and filled in the endpoint and the transport. */
  @JSExport
  public static UploadsHandle open(String name, JSObject options) {
    if (locks == null) {
      locks = new Locks(BrowserPlatform.get());
    }
    return open(locks, name, options, new BrowserFileStore(Js.flag(options, "keepCopies")));
  }

  static UploadsHandle open(Locks locks, String name, JSObject options, FileStore files) {
    Value given = JsValue.wrap(options);
    UploadOptions settings =
        UploadOptions.to(given.get("endpoint").asString(), new JsTransport(options))
            .keepingFilesIn(files);
    if (!given.get("chunkSize").isNull()) {
      settings = settings.inChunksOf((long) given.get("chunkSize").asNumber());
    }
    if (!given.get("concurrency").isNull()) {
      settings = settings.atATime(given.get("concurrency").asInt());
    }
    return new UploadsHandle(new Uploads(locks, name, settings));
  }
}
