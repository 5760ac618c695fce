package dev.tabbaton.browser;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.platform.Port;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * A dedicated worker. A browser drops the messages that arrive while a module worker is still in a
 * top-level {@code await}, so they are held here until the worker says that it listens.
 */
public final class BrowserWorker implements Worker, Port {
  private final BrowserPort direct;
  private @Nullable List<Runnable> held = new ArrayList<>();
  private Receiver receiver = (message, transferred) -> {};
  private boolean terminated;

  private BrowserWorker(JSObject js) {
    direct = new BrowserPort(js);
    direct.listen(this::receive);
  }

  /** Workers that run the ES module at {@code address}, which is relative to the page. */
  public static Worker.Factory script(String address) {
    return () -> new BrowserWorker(start(address));
  }

  /**
   * Workers from a JavaScript function that returns a new {@code Worker}.
   *
   * @hidden It is public for the npm package.
   */
  public static Worker.Factory factory(JSObject function) {
    return () -> {
      JSObject made = JsValue.unwrap(Callbacks.callNow(function));
      if (Js.isAbsent(made) || !Js.flag(made, "terminate")) {
        throw new BatonException(
            BatonException.Code.MISUSE, "The \"worker\" option must return a new Worker.");
      }
      return new BrowserWorker(made);
    };
  }

  @Override
  public Port port() {
    return this;
  }

  @Override
  public void onError(Consumer<String> listener) {
    Js.listen(
        direct.js,
        "error",
        event -> {
          if (!terminated) {
            listener.accept(
                Js.flag(event, "message")
                    ? Js.text(event, "message")
                    : "The worker's script did not load. Check its URL and the page's CSP.");
          }
        });
  }

  @Override
  public void terminate() {
    terminated = true;
    close();
    stop(direct.js);
  }

  @Override
  public void post(Value message) {
    if (held == null) {
      direct.post(message);
    } else {
      Value copy = JsValue.wrap(Snapshots.take(JsValue.unwrap(message)));
      held.add(() -> direct.post(copy));
    }
  }

  @Override
  public void post(Value message, Port transferred) {
    if (held == null) {
      direct.post(message, transferred);
    } else {
      Value copy = JsValue.wrap(Snapshots.take(JsValue.unwrap(message)));
      held.add(() -> direct.post(copy, transferred));
    }
  }

  @Override
  public void listen(Receiver next) {
    receiver = next;
  }

  @Override
  public void close() {
    held = null;
    direct.close();
  }

  private void receive(Value message, @Nullable Port transferred) {
    if (message.kind() != Value.Kind.STRING || !message.asString().equals(ParentPort.LISTENING)) {
      receiver.receive(message, transferred);
    } else if (held != null) {
      List<Runnable> waiting = held;
      held = null;
      for (Runnable post : waiting) {
        post.run();
      }
    }
  }

  @JSBody(params = "address", script = "return new Worker(address, { type: 'module' });")
  private static native JSObject start(String address);

  @JSBody(params = "worker", script = "worker.terminate();")
  private static native void stop(JSObject worker);
}
