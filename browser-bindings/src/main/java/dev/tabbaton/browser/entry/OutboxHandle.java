package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.outbox.Outbox;
import dev.tabbaton.outbox.QueuedEdit;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.upload.Transport.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** An {@link Outbox} as JavaScript calls it. Mutations cross as JSON. */
public final class OutboxHandle {
  private final Outbox outbox;
  private Outbox.@Nullable State converted;
  private Value state = values().nothing();

  OutboxHandle(Outbox outbox) {
    this.outbox = outbox;
  }

  static Value toValue(QueuedEdit entry) {
    Values.ObjectValue plain =
        values()
            .object()
            .put("key", entry.key())
            .put("mutation", JsValue.wrap(parse(entry.mutation())))
            .put("attempts", entry.attempts());
    return entry.error() == null ? plain : plain.put("error", toValue(entry.error()));
  }

  private static Value toValue(Throwable error) {
    JSObject js = Errors.toJs(error);
    return JsValue.wrap(error instanceof Refusal refusal ? withStatus(js, refusal.status()) : js);
  }

  /** {@code write} runs a statement of the transaction. */
  @JSExport
  public JSObject add(String database, JSObject write, String mutation) {
    return Errors.guard(
        () -> {
          Promise<String> added =
              outbox.add(
                  database,
                  (sql, parameters) ->
                      Callbacks.call(
                          write, JsValue.unwrap(values().string(sql)), JsValue.unwrap(parameters)),
                  mutation);
          return JsValue.wrap(Promises.toJs(() -> added, values()::string));
        });
  }

  @JSExport
  public JSObject sync(JSObject options) {
    return Promises.toJs(
        () ->
            Waits.during(options, Wait.FOREVER, outbox::sync)
                .recover(
                    error ->
                        Promise.rejected(
                            error instanceof Refusal ? new Thrown(toValue(error), "") : error)));
  }

  @JSExport
  public JSObject retry(String key) {
    return Promises.toJs(() -> outbox.retry(key));
  }

  @JSExport
  public JSObject discard(String key, JSObject undo) {
    return Promises.toJs(
        () ->
            outbox.discard(
                key, (tx, mutation) -> Callbacks.call(undo, QueriesView.of(tx), parse(mutation))));
  }

  /** The same object until something changes, and so is its list. */
  @JSExport
  @SuppressWarnings("ReferenceEquality")
  public JSObject state() {
    Outbox.State now = outbox.state();
    if (now != converted) {
      Value failed =
          converted != null && converted.failed() == now.failed()
              ? state.get("failed")
              : toValue(now.failed());
      Values.ObjectValue next =
          values()
              .object()
              .put("pending", now.pending())
              .put("failed", failed)
              .put("syncing", SyncHandle.toValue(now.syncing()));
      state = now.error() == null ? next : next.put("error", toValue(now.error()));
      converted = now;
    }
    return JsValue.unwrap(state);
  }

  private static Value toValue(List<QueuedEdit> entries) {
    Values.ListValue list = values().list();
    entries.forEach(entry -> list.add(toValue(entry)));
    return list;
  }

  @JSExport
  public JSObject subscribe(JSObject listener) {
    return Callbacks.unsubscribe(outbox.subscribe(() -> Callbacks.notify(listener)));
  }

  @JSExport
  public JSObject close() {
    return Promises.toJs(outbox::close);
  }

  private static Values values() {
    return BrowserPlatform.get().values();
  }

  @JSBody(params = "text", script = "return JSON.parse(text);")
  private static native JSObject parse(String text);

  @JSBody(
      params = {"error", "status"},
      script = "error.status = status; return error;")
  private static native JSObject withStatus(JSObject error, int status);
}
