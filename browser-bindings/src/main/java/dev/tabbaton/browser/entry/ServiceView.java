package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Signal;
import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.BrowserWorker;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.platform.Thrown;
import dev.tabbaton.platform.Value;
import dev.tabbaton.service.Service;
import dev.tabbaton.service.ServiceOptions;
import org.teavm.jso.JSObject;

/** A {@link Service} for the facade. */
final class ServiceView {
  /** The methods that JavaScript sees. */
  interface Methods extends JSObject {
    ConnectionView.Methods connection();

    JSObject call(String method, JSObject arguments, JSObject options);

    JSObject on(String event, JSObject listener);
  }

  private ServiceView() {}

  /** {@code revive} turns the plain data that a method threw back into an error. */
  static Methods connect(String name, Value options, JSObject revive) {
    Value worker = options.get("worker");
    ServiceOptions read =
        worker.isNull()
            ? ServiceOptions.CALLER
            : ServiceOptions.owning(BrowserWorker.factory(JsValue.unwrap(worker)));
    if (!options.get("version").isNull()) {
      read = read.withVersion(options.get("version").asInt());
    }
    if (!options.get("timeout").isNull()) {
      read = read.withTimeout(options.get("timeout").asNumber());
    }
    Wait usual = Wait.upTo(read.timeout());
    Service service = Service.connect(BrowserPlatform.get(), name, read);
    return new Methods() {
      @Override
      public ConnectionView.Methods connection() {
        return ConnectionView.of(service);
      }

      @Override
      public JSObject call(String method, JSObject arguments, JSObject limits) {
        return Promises.toJs(
            () ->
                Waits.during(
                    limits,
                    usual,
                    wait ->
                        service
                            .call(method, JsValue.wrap(arguments), wait)
                            .recover(error -> revived(error, wait, revive))),
            result -> result);
      }

      @Override
      public JSObject on(String event, JSObject listener) {
        return Callbacks.unsubscribe(
            service.on(event, payload -> Callbacks.notify(listener, JsValue.unwrap(payload))));
      }
    };
  }

  private static Promise<Value> revived(Throwable error, Wait wait, JSObject revive) {
    Signal signal = wait.signal();
    if (error instanceof Thrown thrown && (signal == null || !signal.isAborted())) {
      throw new Thrown(Callbacks.callNow(revive, JsValue.unwrap(thrown.value())), "");
    }
    return Promise.rejected(error);
  }
}
