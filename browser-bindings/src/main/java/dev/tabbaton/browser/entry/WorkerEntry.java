package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.service.ServiceDefinition;
import java.util.Arrays;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** What the {@code tab-baton/worker} facade calls. Its arguments have been checked. */
public final class WorkerEntry {
  /** An open service's context, as JavaScript sees it. */
  interface ContextMethods extends JSObject {
    JSObject emit(String event, JSObject payload);

    JSObject size(String file);

    JSObject read(String file, JSObject into, double at);

    JSObject write(String file, JSObject from, double at);

    JSObject truncate(String file, double size);

    JSObject flush(String file);
  }

  private WorkerEntry() {}

  /**
   * {@code open} takes the context and resolves with a function that finds a method by its name. A
   * method takes the list of arguments.
   */
  @JSExport
  public static JSObject serve(
      String[] files, String[] idempotent, boolean mayRest, JSObject open) {
    ServiceDefinition service =
        new ServiceDefinition(
            Arrays.asList(files),
            Arrays.asList(idempotent),
            context -> Callbacks.call(open, view(context)).map(WorkerEntry::api),
            mayRest);
    return done(() -> service.serve(BrowserPlatform.get()));
  }

  private static ServiceDefinition.Api api(Value find) {
    Values values = BrowserPlatform.get().values();
    return name -> {
      Value method = Callbacks.callNow(JsValue.unwrap(find), JsValue.unwrap(values.string(name)));
      return method.isNull() ? null : arguments -> invoke(method, arguments);
    };
  }

  /** A method that returns at once is answered at once, so that a batch is answered together. */
  private static Promise<Value> invoke(Value method, Value arguments) {
    Value result = Callbacks.callNow(JsValue.unwrap(method), JsValue.unwrap(arguments));
    JSObject js = JsValue.unwrap(result);
    return !result.isNull() && Js.flag(js, "then") ? Promises.fromJs(js) : Promise.resolved(result);
  }

  private static ContextMethods view(ServiceDefinition.Context context) {
    Values values = BrowserPlatform.get().values();
    return new ContextMethods() {
      @Override
      public JSObject emit(String event, JSObject payload) {
        return done(() -> context.emit(event, JsValue.wrap(payload)));
      }

      @Override
      public JSObject size(String file) {
        return Errors.guard(() -> values.number((double) context.file(file).size()));
      }

      @Override
      public JSObject read(String file, JSObject into, double at) {
        byte[] bytes = JsValue.wrap(into).asBytes();
        return Errors.guard(
            () -> values.number(context.file(file).read(bytes, 0, bytes.length, (long) at)));
      }

      @Override
      public JSObject write(String file, JSObject from, double at) {
        byte[] bytes = JsValue.wrap(from).asBytes();
        return done(() -> context.file(file).write(bytes, 0, bytes.length, (long) at));
      }

      @Override
      public JSObject truncate(String file, double size) {
        return done(() -> context.file(file).truncate((long) size));
      }

      @Override
      public JSObject flush(String file) {
        return done(() -> context.file(file).flush());
      }
    };
  }

  private static JSObject done(Runnable action) {
    return Errors.guard(
        () -> {
          action.run();
          return JsValue.wrap(Js.undefined());
        });
  }
}
