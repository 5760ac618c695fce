package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserFileStore;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.upload.Upload;
import dev.tabbaton.upload.UploadFile;
import dev.tabbaton.upload.Uploads;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** {@link Uploads} as JavaScript calls them. */
@SuppressWarnings("ReferenceEquality") // The core gives the same objects until they change.
public final class UploadsHandle {
  private record Converted(Upload from, Value to) {}

  private final Uploads uploads;
  private Map<String, Converted> byId = new HashMap<>();
  private @Nullable List<Upload> converted;
  private Values.ListValue list = values().list();

  UploadsHandle(Uploads uploads) {
    this.uploads = uploads;
  }

  static Value toValue(Map<String, String> metadata) {
    Values.ObjectValue object = values().object();
    metadata.forEach(object::put);
    return object;
  }

  /** {@code handle} and {@code metadata} may be undefined. */
  @JSExport
  public JSObject add(JSObject file, JSObject handle, JSObject metadata) {
    UploadFile picked =
        BrowserFileStore.read(file, Js.isAbsent(handle) ? null : JsValue.wrap(handle));
    return Promises.toJs(() -> uploads.add(picked, toMap(JsValue.wrap(metadata))), this::convert);
  }

  @JSExport
  public JSObject list() {
    if (uploads.list() != converted) {
      converted = uploads.list();
      list = values().list();
      Map<String, Converted> next = new HashMap<>();
      for (Upload upload : converted) {
        Value value = convert(upload);
        list.add(value);
        next.put(upload.id(), new Converted(upload, value));
      }
      byId = next;
    }
    return JsValue.unwrap(list);
  }

  @JSExport
  public JSObject subscribe(JSObject listener) {
    return Callbacks.unsubscribe(uploads.subscribe(() -> Callbacks.notify(listener)));
  }

  @JSExport
  public JSObject pause(String id) {
    return Promises.toJs(() -> uploads.pause(id));
  }

  @JSExport
  public JSObject resume(String id) {
    return Promises.toJs(() -> uploads.resume(id));
  }

  @JSExport
  public JSObject cancel(String id) {
    return Promises.toJs(() -> uploads.cancel(id));
  }

  @JSExport
  public boolean isClosed() {
    return uploads.isClosed();
  }

  @JSExport
  public JSObject close() {
    return Promises.toJs(uploads::close);
  }

  private Value convert(Upload upload) {
    Converted known = byId.get(upload.id());
    if (known != null && known.from() == upload) {
      return known.to();
    }
    Values.ObjectValue object =
        values()
            .object()
            .put("id", upload.id())
            .put("name", upload.name())
            .put("size", (double) upload.size())
            .put("sent", (double) upload.sent())
            .put("metadata", toValue(upload.metadata()))
            .put("state", nameOf(upload.state()));
    if (upload.url() != null) {
      object.put("url", upload.url());
    }
    return upload.error() == null
        ? object
        : object.put("error", JsValue.wrap(Errors.toJs(upload.error())));
  }

  private static String nameOf(Upload.State state) {
    return switch (state) {
      case QUEUED -> "queued";
      case UPLOADING -> "uploading";
      case ELSEWHERE -> "elsewhere";
      case PAUSED -> "paused";
      case NEEDS_FILE -> "needs-file";
      case DONE -> "done";
      case FAILED -> "failed";
    };
  }

  private static @Nullable Map<String, String> toMap(Value metadata) {
    if (metadata.isNull()) {
      return null;
    }
    Map<String, String> map = new LinkedHashMap<>();
    for (String key : metadata.keys()) {
      map.put(key, metadata.get(key).asString());
    }
    return map;
  }

  private static Values values() {
    return BrowserPlatform.get().values();
  }
}
