package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Lifecycle;
import dev.tabbaton.platform.Value;
import java.util.function.Consumer;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** The page's lifecycle events. */
final class BrowserLifecycle implements Lifecycle {
  @JSBody(script = "return typeof document !== 'undefined';")
  static native boolean isPage();

  @Override
  public Subscription listen(Consumer<Event> listener) {
    if (!isPage()) {
      return Subscription.NONE;
    }
    JSObject document = Js.get(window(), "document");
    Subscription[] all = {
      Js.listen(window(), "pagehide", event -> listener.accept(Event.PAGE_HIDE)),
      Js.listen(
          window(),
          "pageshow",
          event -> {
            if (Js.flag(event, "persisted")) {
              listener.accept(Event.PAGE_SHOW);
            }
          }),
      Js.listen(document, "freeze", event -> listener.accept(Event.FREEZE)),
      Js.listen(document, "resume", event -> listener.accept(Event.RESUME)),
      Js.listen(document, "visibilitychange", event -> listener.accept(Event.VISIBILITY_CHANGE))
    };
    return () -> {
      for (Subscription each : all) {
        each.cancel();
      }
    };
  }

  @Override
  public boolean isVisible() {
    return isPage() && Js.text(Js.get(window(), "document"), "visibilityState").equals("visible");
  }

  @Override
  public Subscription onOnline(Runnable listener) {
    return Js.listen(window(), "online", event -> listener.run());
  }

  @Override
  public boolean warnsOfFreezing() {
    return isPage() && hasFreezeEvent();
  }

  @JSBody(script = "return 'onfreeze' in document;")
  private static native boolean hasFreezeEvent();

  @Override
  public Promise<Boolean> isInService() {
    return Promises.fromPlatform(inService()).map(Value::asBoolean);
  }

  @Override
  public Promise<Boolean> isAnyTabOpen() {
    return Promises.fromPlatform(anyWindow()).map(Value::asBoolean);
  }

  @JSBody(
      script =
          """
          return typeof ServiceWorkerGlobalScope === 'undefined' ||
            clients.matchAll({includeUncontrolled: true}).then(function(windows) { return windows.length > 0; });
          """)
  private static native JSObject anyWindow();

  /** Firefox does not tell a service worker its own state, but only an active one has clients. */
  @JSBody(
      script =
          """
          if (typeof ServiceWorkerGlobalScope === 'undefined') return true;
          if (self.serviceWorker) return self.serviceWorker.state.startsWith('activat');
          return clients.matchAll().then(function(controlled) { return controlled.length > 0; });
          """)
  private static native JSObject inService();

  /**
   * Chromium and Firefox discard a cached page when a broadcast reaches it. In Chromium a page that
   * stays within its site counts as cached only by {@code freeze}. An {@code unload} listener would
   * do too, but Chromium deprecates those, and logs an error where a policy denies them.
   */
  @Override
  public Subscription keepOutOfCache() {
    return listen(
        event -> {
          if (event == Event.PAGE_HIDE || event == Event.FREEZE) {
            broadcastToSelf();
          }
        });
  }

  @JSBody(
      script =
          """
          var receiver = new BroadcastChannel('tab-baton:evict');
          var sender = new BroadcastChannel('tab-baton:evict');
          receiver.onmessage = function() { receiver.close(); };
          sender.postMessage(0);
          sender.close();
          """)
  private static native void broadcastToSelf();

  @JSBody(script = "return globalThis;")
  private static native JSObject window();
}
