package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Signals;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.outbox.Outbox;
import dev.tabbaton.outbox.OutboxOptions;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** Behind {@code tab-baton/outbox}. */
public final class OutboxEntry {
  private static @Nullable Locks locks;

  private OutboxEntry() {}

  /**
   * {@code calls} has {@code push} and perhaps {@code fetch}, which resolves with a {@code cursor},
   * {@code more} and {@code apply}.
   */
  @JSExport
  public static OutboxHandle open(SqliteEntry.Token token, String name, JSObject calls) {
    if (locks == null) {
      locks = new Locks(BrowserPlatform.get());
    }
    return open(locks, token, name, calls);
  }

  static OutboxHandle open(Locks locks, SqliteEntry.Token token, String name, JSObject calls) {
    OutboxOptions options =
        OutboxOptions.pushing(
            (entry, signal) ->
                Refusals.sort(
                    Callbacks.call(
                        Js.get(calls, "push"),
                        JsValue.unwrap(OutboxHandle.toValue(entry)),
                        Signals.toJs(signal))));
    if (Js.flag(calls, "fetch")) {
      options = options.pulling((cursor, signal) -> fetch(Js.get(calls, "fetch"), cursor, signal));
    }
    if (!Js.isAbsent(Js.get(calls, "timeout"))) {
      options = options.withTimeout(Js.number(calls, "timeout"));
    }
    return new OutboxHandle(new Outbox(locks, token.database, name, options));
  }

  private static Promise<OutboxOptions.Page> fetch(
      JSObject fetch, @Nullable String cursor, Signal signal) {
    Values values = BrowserPlatform.get().values();
    Value from = cursor == null ? values.nothing() : values.string(cursor);
    return Refusals.sort(Callbacks.call(fetch, JsValue.unwrap(from), Signals.toJs(signal)))
        .map(
            page ->
                new OutboxOptions.Page(
                    page.get("cursor").asString(),
                    page.get("more").asBoolean(),
                    tx -> Callbacks.call(JsValue.unwrap(page.get("apply")), QueriesView.of(tx))));
  }
}
