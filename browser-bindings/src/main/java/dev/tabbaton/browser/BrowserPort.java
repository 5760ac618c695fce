package dev.tabbaton.browser;

import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** Anything with {@code postMessage}, a {@code message} event and {@code close}. */
class BrowserPort implements Port {
  final JSObject js;
  private Subscription listening = Subscription.NONE;
  private boolean closed;

  BrowserPort(JSObject js) {
    this.js = js;
  }

  @Override
  public void post(Value message) {
    if (!closed) {
      try {
        send(js, JsValue.unwrap(message));
      } catch (RuntimeException e) {
        throw Errors.fromCaught(e);
      }
    }
  }

  @Override
  public void post(Value message, Port transferred) {
    if (!closed) {
      try {
        sendWithPort(js, JsValue.unwrap(message), ((BrowserPort) transferred).js);
      } catch (RuntimeException e) {
        throw Errors.fromCaught(e);
      }
    }
  }

  @Override
  public void listen(Receiver receiver) {
    listening.cancel();
    // An app that wrote the worker may set onmessage for itself.
    listening =
        Js.listen(
            js,
            "message",
            event -> {
              if (!closed) {
                JSObject port = portOf(event);
                receiver.receive(
                    JsValue.wrap(dataOf(event)), Js.isAbsent(port) ? null : new BrowserPort(port));
              }
            });
    start(js);
  }

  @Override
  public void close() {
    closed = true;
    listening.cancel();
    shut(js);
  }

  @JSBody(
      params = {"target", "message"},
      script = "target.postMessage(message);")
  private static native void send(JSObject target, JSObject message);

  @JSBody(
      params = {"target", "message", "port"},
      script = "target.postMessage(message, [port]);")
  private static native void sendWithPort(JSObject target, JSObject message, JSObject port);

  /** Only a MessagePort has to be started. */
  @JSBody(params = "target", script = "if (target instanceof MessagePort) target.start();")
  private static native void start(JSObject target);

  @JSBody(params = "event", script = "return event['data'];")
  private static native JSObject dataOf(JSObject event);

  @JSBody(params = "event", script = "return event.ports[0];")
  private static native JSObject portOf(JSObject event);

  /** A page's handle on a worker has no {@code close}. */
  @JSBody(params = "target", script = "if (target.close) target.close();")
  private static native void shut(JSObject target);
}
