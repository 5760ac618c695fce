package dev.tabbaton.browser;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Channels;
import dev.tabbaton.platform.Port;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** BroadcastChannel, MessageChannel, and the broker that pairs pages. */
final class BrowserChannels implements Channels {
  /** A function that returns a SharedWorker. Only the facade can name the script's address. */
  static @Nullable JSObject startBroker;

  @Override
  public Port broadcast(String name) {
    return new BrowserPort(newBroadcastChannel(name));
  }

  @Override
  public Pipe pipe() {
    JSObject channel = newMessageChannel();
    return new Pipe(
        new BrowserPort(Js.get(channel, "port1")), new BrowserPort(Js.get(channel, "port2")));
  }

  @Override
  public Subscription meet(String key, Consumer<Port> onMet) {
    // A connection for each meeting, because an older one may lead to a broker that has died.
    JSObject connection = connect(startBroker);
    if (Js.isAbsent(connection)) {
      return Subscription.NONE;
    }
    Port broker = new BrowserPort(connection);
    broker.listen(
        (message, end) -> {
          broker.close();
          if (end != null) {
            onMet.accept(end);
          }
        });
    broker.post(JsValue.wrap(BrowserValues.fromText(key)));
    return () -> {
      broker.post(JsValue.wrap(BrowserValues.fromText(null)));
      broker.close();
    };
  }

  @JSBody(params = "name", script = "return new BroadcastChannel(name);")
  private static native JSObject newBroadcastChannel(String name);

  @JSBody(script = "return new MessageChannel();")
  private static native JSObject newMessageChannel();

  @JSBody(params = "start", script = "try { return start().port; } catch (error) { return null; }")
  private static native JSObject connect(@Nullable JSObject start);
}
