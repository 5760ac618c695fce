package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** Records in one object store of an IndexedDB database, whose keys are out of line. */
public final class BrowserRecords implements Records {
  private final Supplier<Promise<Value>> database;
  private final String store;
  private final String[] scope;

  /**
   * @param database gives an open {@code IDBDatabase}
   * @param scope the stores that an update covers, the first of which holds the records
   */
  public BrowserRecords(Supplier<Promise<Value>> database, String... scope) {
    this.database = database;
    this.store = scope[0];
    this.scope = scope;
  }

  /** The {@code IDBTransaction} behind {@code transaction}. */
  public static JSObject unwrap(Transaction transaction) {
    return ((IdbUpdate<?>) transaction).js;
  }

  @Override
  public Promise<Value> get(String key) {
    return database
        .get()
        .then(open -> Promises.fromPlatform(read(JsValue.unwrap(open), store, key)));
  }

  @Override
  public Promise<List<Value>> list(String prefix) {
    return database
        .get()
        .then(
            open ->
                Promises.fromPlatform(
                    readRange(JsValue.unwrap(open), store, prefix, after(prefix))))
        .map(
            found -> {
              List<Value> values = new ArrayList<>();
              for (int i = 0; i < found.size(); i++) {
                values.add(found.at(i));
              }
              return values;
            });
  }

  @Override
  public <T extends @Nullable Object> Promise<T> update(
      List<String> keys, Function<Transaction, T> change) {
    return database
        .get()
        .then(
            open -> {
              try {
                return new IdbUpdate<T>(begin(JsValue.unwrap(open), scope), store)
                    .run(keys, change);
              } catch (RuntimeException e) {
                throw Errors.fromCaught(e);
              }
            });
  }

  /** The first key past all that start with {@code prefix}, if there is one. */
  private static @Nullable String after(String prefix) {
    int last = prefix.length() - 1;
    while (last >= 0 && prefix.charAt(last) == Character.MAX_VALUE) {
      last--;
    }
    return last < 0 ? null : prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
  }

  @JSBody(
      params = {"database", "scope"},
      script = "return database.transaction(scope, 'readwrite', {durability: 'strict'});")
  private static native JSObject begin(JSObject database, String[] scope);

  @JSBody(
      params = {"database", "store", "key"},
      script =
          """
          return new Promise(function(resolve, reject) {
            var request = database.transaction(store).objectStore(store).get(key);
            request.onsuccess = function() { resolve(request.result); };
            request.onerror = function() { reject(request.error); };
          });
          """)
  private static native JSObject read(JSObject database, String store, String key);

  @JSBody(
      params = {"database", "store", "from", "to"},
      script =
          """
          return new Promise(function(resolve, reject) {
            var range = to === null ? IDBKeyRange.lowerBound(from) : IDBKeyRange.bound(from, to, false, true);
            var request = database.transaction(store).objectStore(store).getAll(range);
            request.onsuccess = function() { resolve(request.result); };
            request.onerror = function() { reject(request.error); };
          });
          """)
  private static native JSObject readRange(
      JSObject database, String store, String from, @Nullable String to);
}
