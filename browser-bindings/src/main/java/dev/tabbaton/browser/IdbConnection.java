package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * One of the library's own IndexedDB databases. It is opened again after a failure or a deletion.
 */
final class IdbConnection implements Supplier<Promise<Value>> {
  static final String STORE = "records";

  private final String name;
  private @Nullable Promise<Value> current;

  IdbConnection(String name) {
    this.name = name;
  }

  @Override
  public Promise<Value> get() {
    if (current != null) {
      return current;
    }
    Promise<Value> opening = Promises.fromPlatform(open(name, STORE, () -> current = null));
    current = opening;
    opening.listen(database -> {}, error -> current = null);
    return opening;
  }

  @JSBody(
      params = {"name", "store", "onClosed"},
      script =
          """
          return new Promise(function(resolve, reject) {
            var request = indexedDB.open(name, 1);
            request.onupgradeneeded = function() { request.result.createObjectStore(store); };
            request.onerror = function() { reject(request.error); };
            request.onsuccess = function() {
              var database = request.result;
              database.onclose = database.onversionchange = function() {
                database.close();
                onClosed();
              };
              resolve(database);
            };
          });
          """)
  private static native JSObject open(String name, String store, Js.Task onClosed);
}
