package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.platform.Records;
import dev.tabbaton.platform.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** One read-write IndexedDB transaction: read some keys, change some, and commit. */
final class IdbUpdate<T extends @Nullable Object> implements Records.Transaction {
  final JSObject js;
  private final JSObject store;
  private final Map<String, Value> requests = new HashMap<>();
  private final Promise<T> outcome = new Promise<>();
  private @Nullable T result;
  private @Nullable Throwable failure;

  IdbUpdate(JSObject js, String storeName) {
    this.js = js;
    this.store = storeOf(js, storeName);
  }

  Promise<T> run(List<String> keys, Function<Records.Transaction, T> change) {
    Js.listen(js, "complete", event -> outcome.resolve(result));
    Js.listen(
        js,
        "abort",
        event -> outcome.reject(failure != null ? failure : Errors.fromPlatform(errorOf(js))));
    JSObject last = Js.undefined();
    for (String key : keys) {
      last = read(store, key);
      requests.put(key, JsValue.wrap(last));
    }
    if (keys.isEmpty()) {
      apply(change);
    } else {
      // Requests succeed in the order made.
      Js.listen(last, "success", event -> apply(change));
    }
    return outcome;
  }

  private void apply(Function<Records.Transaction, T> change) {
    try {
      result = change.apply(this);
      commitIfAlone(js);
    } catch (RuntimeException e) {
      failure = Errors.fromCaught(e);
      abort(js);
    }
  }

  @Override
  public Value get(String key) {
    Value request = requests.get(key);
    if (request == null) {
      throw new IllegalArgumentException("The update did not ask for \"" + key + "\".");
    }
    return JsValue.wrap(Js.get(JsValue.unwrap(request), "result"));
  }

  @Override
  public void put(String key, Value value) {
    try {
      write(store, key, JsValue.unwrap(value));
    } catch (RuntimeException e) {
      throw Errors.fromCaught(e);
    }
  }

  @Override
  public void delete(String key) {
    remove(store, key);
  }

  @JSBody(
      params = {"transaction", "name"},
      script = "return transaction.objectStore(name);")
  private static native JSObject storeOf(JSObject transaction, String name);

  @JSBody(
      params = {"store", "key"},
      script = "return store.get(key);")
  private static native JSObject read(JSObject store, String key);

  @JSBody(
      params = {"store", "key", "value"},
      script = "store.put(value, key);")
  private static native void write(JSObject store, String key, JSObject value);

  @JSBody(
      params = {"store", "key"},
      script = "store['delete'](key);")
  private static native void remove(JSObject store, String key);

  /**
   * An explicit commit needs no further turn of this page, which may be about to freeze. With an
   * application's stores in scope, its code may have more requests to make.
   */
  @JSBody(
      params = "transaction",
      script = "if (transaction.objectStoreNames.length === 1) transaction.commit();")
  private static native void commitIfAlone(JSObject transaction);

  /** It throws only if the transaction has been aborted already. */
  @JSBody(params = "transaction", script = "try { transaction.abort(); } catch (error) {}")
  private static native void abort(JSObject transaction);

  @JSBody(
      params = "transaction",
      script =
          "return transaction.error || new DOMException('The transaction was aborted.', 'AbortError');")
  private static native JSObject errorOf(JSObject transaction);
}
