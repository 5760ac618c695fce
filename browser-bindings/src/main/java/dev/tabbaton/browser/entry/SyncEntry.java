package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.BrowserRecords;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Signals;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sync.Sync;
import dev.tabbaton.sync.SyncOptions;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** Behind {@code tab-baton/sync}. */
public final class SyncEntry {
  private static @Nullable Locks locks;

  private SyncEntry() {}

  /** {@code store} is undefined, or has {@code database}, {@code scope} and {@code commit}. */
  @JSExport
  public static SyncHandle open(
      String name, double maxAge, int retries, JSObject fetch, JSObject store) {
    if (locks == null) {
      locks = new Locks(BrowserPlatform.get());
    }
    return open(locks, name, maxAge, retries, fetch, store);
  }

  static SyncHandle open(
      Locks locks, String name, double maxAge, int retries, JSObject fetch, JSObject store) {
    SyncOptions options =
        SyncOptions.of(
                maxAge,
                attempt ->
                    Callbacks.call(
                        fetch,
                        JsValue.unwrap(
                            BrowserPlatform.get()
                                .values()
                                .object()
                                .put("current", SyncHandle.toValue(attempt.current()))
                                .put("idempotencyKey", attempt.idempotencyKey())
                                .put("signal", JsValue.wrap(Signals.toJs(attempt.signal()))))))
            .retrying(retries);
    return new SyncHandle(
        new Sync(locks, name, Js.isAbsent(store) ? options : options.storedIn(ownStore(store))));
  }

  private static SyncOptions.Store ownStore(JSObject store) {
    Value names = JsValue.wrap(store).get("scope");
    String[] scope = new String[names.size()];
    for (int i = 0; i < scope.length; i++) {
      scope[i] = names.at(i).asString();
    }
    return new SyncOptions.Store(
        new BrowserRecords(() -> Callbacks.call(Js.get(store, "database")), scope),
        (transaction, fetched) ->
            Callbacks.callNow(
                Js.get(store, "commit"),
                BrowserRecords.unwrap(transaction),
                JsValue.unwrap(fetched)));
  }
}
