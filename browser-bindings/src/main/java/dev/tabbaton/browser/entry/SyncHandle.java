package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.sync.Snapshot;
import dev.tabbaton.sync.Sync;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** A {@link Sync} as JavaScript calls it. */
public final class SyncHandle {
  private final Sync sync;
  private Sync.@Nullable State converted;
  private Value state = values().nothing();

  SyncHandle(Sync sync) {
    this.sync = sync;
  }

  static Value toValue(@Nullable Snapshot snapshot) {
    return snapshot == null
        ? values().nothing()
        : values()
            .object()
            .put("version", (double) snapshot.version())
            .put("value", snapshot.value())
            .put("syncedAt", snapshot.syncedAt());
  }

  static Value toValue(Sync.Where where) {
    return where == Sync.Where.NOWHERE
        ? values().bool(false)
        : values().string(where == Sync.Where.HERE ? "here" : "elsewhere");
  }

  @JSExport
  public JSObject run(JSObject options, boolean skipIfBusy, boolean force) {
    return Promises.toJs(
        () ->
            Waits.during(
                options, Wait.DEFAULT, wait -> sync.run(new Sync.Request(wait, skipIfBusy, force))),
        result ->
            result.status() == Sync.Status.BUSY
                ? values().object().put("status", "busy")
                : values()
                    .object()
                    .put("status", result.status() == Sync.Status.FRESH ? "fresh" : "updated")
                    .put("snapshot", toValue(result.snapshot())));
  }

  @JSExport
  public JSObject read() {
    return Promises.toJs(sync::read, SyncHandle::toValue);
  }

  /** The same object until something changes, and so is its snapshot. */
  @JSExport
  @SuppressWarnings("ReferenceEquality")
  public JSObject state() {
    Sync.State now = sync.state();
    if (now != converted) {
      boolean sameSnapshot = converted != null && converted.snapshot() == now.snapshot();
      Values.ObjectValue next =
          values()
              .object()
              .put("snapshot", sameSnapshot ? state.get("snapshot") : toValue(now.snapshot()))
              .put("syncing", toValue(now.syncing()));
      state =
          now.error() == null ? next : next.put("error", JsValue.wrap(Errors.toJs(now.error())));
      converted = now;
    }
    return JsValue.unwrap(state);
  }

  @JSExport
  public JSObject subscribe(JSObject listener) {
    return Callbacks.unsubscribe(sync.subscribe(() -> Callbacks.notify(listener)));
  }

  @JSExport
  public JSObject close() {
    return Promises.toJs(sync::close);
  }

  private static Values values() {
    return BrowserPlatform.get().values();
  }
}
