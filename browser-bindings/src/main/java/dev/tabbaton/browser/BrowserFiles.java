package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Blob;
import dev.tabbaton.platform.FileSystem;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.SyncFile;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** The origin private file system. */
final class BrowserFiles implements FileSystem {
  private @Nullable String lastPath;
  private JSObject lastFolder = Js.undefined();

  @JSBody(
      script =
          "return !!(globalThis.navigator && navigator.storage && navigator.storage.getDirectory);")
  static native boolean isSupported();

  @Override
  public Promise<SyncFile> open(String path) {
    return Promises.fromPlatform(syncHandle(createdFolder(parentOf(path)), nameOf(path)))
        .map(handle -> new BrowserSyncFile(JsValue.unwrap(handle)));
  }

  @Override
  public Promise<Blob> read(String path) {
    return Promises.fromPlatform(file(folder(parentOf(path), false), nameOf(path)))
        .map(Value::asBlob);
  }

  @Override
  public Promise<Void> makeFolder(String path) {
    return Promises.fromPlatform(folder(path, true)).toVoid();
  }

  @Override
  public Promise<List<String>> list(String path) {
    List<String> names = new ArrayList<>();
    return ifFound(
            Promises.fromPlatform(
                eachName(folder(path, false), name -> names.add(JsValue.wrap(name).asString()))))
        .map(done -> names);
  }

  @Override
  public Promise<Void> remove(String path) {
    return ifFound(Promises.fromPlatform(removeEntry(folder(parentOf(path), false), nameOf(path))));
  }

  /** Files opened together share one walk to their folder, each step of which is a round trip. */
  private JSObject createdFolder(String path) {
    if (!path.equals(lastPath)) {
      lastPath = path;
      lastFolder = folder(path, true);
      BrowserPlatform.get().clock().microtask(() -> lastPath = null);
    }
    return lastFolder;
  }

  private static Promise<Void> ifFound(Promise<Value> work) {
    return work.toVoid()
        .recover(
            error ->
                PlatformException.is(error, PlatformException.NOT_FOUND)
                    ? Promise.done()
                    : Promise.rejected(error));
  }

  private static String parentOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  @JSBody(
      params = {"path", "create"},
      script =
          """
          return path.split('/').filter(Boolean).reduce(function(parent, name) {
            return parent.then(function(handle) {
              return handle.getDirectoryHandle(name, {create: create});
            });
          }, navigator.storage.getDirectory());
          """)
  private static native JSObject folder(String path, boolean create);

  @JSBody(
      params = {"folder", "name"},
      script =
          """
          return folder
              .then(function(handle) { return handle.getFileHandle(name, {create: true}); })
              .then(function(handle) { return handle.createSyncAccessHandle(); });
          """)
  private static native JSObject syncHandle(JSObject folder, String name);

  @JSBody(
      params = {"folder", "name"},
      script =
          """
          return folder
              .then(function(handle) { return handle.getFileHandle(name); })
              .then(function(handle) { return handle.getFile(); });
          """)
  private static native JSObject file(JSObject folder, String name);

  @JSBody(
      params = {"folder", "onName"},
      script =
          """
          return folder.then(function(handle) {
            var names = handle.keys();
            var step = function(next) {
              if (next.done) return null;
              onName(next.value);
              return names.next().then(step);
            };
            return names.next().then(step);
          });
          """)
  private static native JSObject eachName(JSObject folder, Js.Handler onName);

  @JSBody(
      params = {"folder", "name"},
      script =
          "return folder.then(function(handle) { return handle.removeEntry(name, {recursive: true}); });")
  private static native JSObject removeEntry(JSObject folder, String name);
}
