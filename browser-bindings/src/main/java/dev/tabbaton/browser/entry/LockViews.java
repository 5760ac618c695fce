package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Signals;
import dev.tabbaton.election.Election;
import dev.tabbaton.locks.Inspection;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.LockManager.Mode;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/** Locks, elections and inspections in the shapes that JavaScript sees. */
final class LockViews {
  @JSFunctor
  private interface Getter extends JSObject {
    JSObject get();
  }

  @JSFunctor
  private interface Subscribe extends JSObject {
    JSObject add(JSObject listener);
  }

  private LockViews() {}

  static JSObject lock(Lock lock) {
    return newLock(
        lock.name(), mode(lock.mode()), (double) lock.token(), () -> Signals.toJs(lock.signal()));
  }

  static Value attempt(Locks.Attempt<Value> attempt) {
    Values.ObjectValue view = values().object().put("acquired", values().bool(attempt.acquired()));
    Value value = attempt.value();
    return value == null ? view : view.put("value", value);
  }

  static JSObject term(Election.Term term) {
    return JsValue.unwrap(
        values()
            .object()
            .put("number", (double) term.number())
            .put("signal", JsValue.wrap(Signals.toJs(term.signal()))));
  }

  static JSObject election(Election election) {
    return newElection(
        () -> JsValue.unwrap(values().bool(election.isLeader())),
        () -> JsValue.unwrap(values().bool(election.isClosed())),
        listener -> Callbacks.unsubscribe(election.subscribe(() -> Callbacks.notify(listener))),
        election::resign,
        () -> Promises.toJs(election::close));
  }

  static Value capabilities(Locks.Capabilities has) {
    return values()
        .object()
        .put("locks", has.nativeLocks() ? "native" : "lease")
        .put("opfs", values().bool(has.opfs()));
  }

  static Value inspection(Inspection seen) {
    Values.ListValue services = values().list();
    for (Inspection.Service service : seen.services()) {
      Values.ListValue followers = values().list();
      for (String tab : service.followers()) {
        followers.add(tab);
      }
      Values.ObjectValue view =
          values().object().put("name", service.name()).put("kind", service.kind());
      putIfKnown(view, "owner", service.owner());
      putIfKnown(view, "standby", service.standby());
      services.add(view.put("followers", followers));
    }
    Values.ListValue locks = values().list();
    for (Inspection.LockState lock : seen.locks()) {
      locks.add(
          values()
              .object()
              .put("name", lock.name())
              .put("held", claims(lock.held()))
              .put("waiting", claims(lock.waiting())));
    }
    return values()
        .object()
        .put("thisTab", seen.thisTab())
        .put("services", services)
        .put("locks", locks);
  }

  private static Value claims(List<Inspection.Claim> claims) {
    Values.ListValue list = values().list();
    for (Inspection.Claim claim : claims) {
      Values.ObjectValue view =
          values().object().put("tab", claim.tab()).put("mode", mode(claim.mode()));
      putIfKnown(view, "label", claim.label());
      list.add(view);
    }
    return list;
  }

  private static void putIfKnown(Values.ObjectValue view, String key, @Nullable String text) {
    if (text != null) {
      view.put(key, text);
    }
  }

  private static String mode(Mode mode) {
    return mode == Mode.SHARED ? "shared" : "exclusive";
  }

  private static Values values() {
    return BrowserPlatform.get().values();
  }

  /** Most work never looks at its signal, so that is made on first use. */
  @JSBody(
      params = {"name", "mode", "token", "makeSignal"},
      script =
          """
          var made;
          var lock = {name: name, mode: mode};
          if (token) lock.token = token;
          return Object.defineProperty(lock, 'signal', {
            enumerable: true,
            get: function() { return made || (made = makeSignal()); }
          });
          """)
  private static native JSObject newLock(String name, String mode, double token, Getter makeSignal);

  @JSBody(
      params = {"isLeader", "isClosed", "subscribe", "resign", "close"},
      script =
          "return {isLeader: isLeader, isClosed: isClosed, subscribe: subscribe, resign: resign, close: close};")
  private static native JSObject newElection(
      Getter isLeader, Getter isClosed, Subscribe subscribe, Js.Task resign, Getter close);
}
