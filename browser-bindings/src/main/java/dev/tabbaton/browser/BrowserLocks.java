package dev.tabbaton.browser;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Subscription;
import dev.tabbaton.platform.PlatformException;
import dev.tabbaton.platform.RenewableLocks;
import dev.tabbaton.platform.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/** The {@code navigator.locks} of this context, or of a frame that it made to get new ones. */
final class BrowserLocks implements RenewableLocks {
  private final @Nullable JSObject frame;
  private final JSObject manager;

  BrowserLocks(@Nullable JSObject frame) {
    this.frame = frame;
    manager = managerOf(frame);
  }

  @JSFunctor
  private interface Grant extends JSObject {
    /** Returns a promise that keeps the lock until it settles. */
    JSObject hold(JSObject lock);
  }

  private static final class WebLockRequest implements Request {
    private final Promise<Boolean> granted = new Promise<>();
    private final Promise<Void> lost = new Promise<>();
    private final Promise<Void> ended = new Promise<>();
    private final JSObject controller = Signals.newController();
    private final JSObject hold = newHold();
    private boolean answered;
    private boolean released;

    WebLockRequest(JSObject manager, String name, Mode mode, Policy policy) {
      JSObject request =
          ask(
              manager,
              name,
              mode == Mode.SHARED,
              policy == Policy.IF_AVAILABLE,
              policy == Policy.STEAL,
              controller,
              this::onAnswer);
      Promises.fromPlatform(request).listen(value -> ended.resolve(null), this::onRejected);
    }

    private JSObject onAnswer(JSObject lock) {
      answered = true;
      boolean held = !Js.isAbsent(lock);
      if (!held) {
        letGo(hold);
      }
      if (!released) {
        try {
          granted.resolve(held);
        } catch (RuntimeException e) {
          // Thrown from here, it would free the lock under its holder.
          Callbacks.report(Errors.toPlainJs(e));
        }
      }
      return Js.get(hold, "promise");
    }

    private void onRejected(Throwable error) {
      boolean wanted = !released;
      released = true;
      ended.resolve(null);
      if (wanted && answered) {
        lost.resolve(null);
      } else if (wanted && PlatformException.is(error, "AbortError")) {
        // Stolen between the grant and its callback.
        granted.resolve(true);
        lost.resolve(null);
      } else if (wanted) {
        granted.reject(error);
      }
    }

    @Override
    public Promise<Boolean> granted() {
      return granted;
    }

    @Override
    public Promise<Void> lost() {
      return lost;
    }

    @Override
    public long token() {
      return 0;
    }

    @Override
    public Promise<Void> release() {
      released = true;
      letGo(hold);
      if (!answered) {
        Signals.abort(controller, Js.undefined());
      }
      return ended;
    }
  }

  @JSBody(script = "return !!(globalThis.navigator && navigator.locks);")
  static native boolean isSupported();

  @Override
  public Request request(String name, Mode mode, Policy policy) {
    return new WebLockRequest(manager, name, mode, policy);
  }

  @Override
  public Promise<List<Claim>> query() {
    return Promises.fromPlatform(snapshot(manager))
        .map(
            state -> {
              List<Claim> claims = new ArrayList<>();
              collect(state.get("held"), true, claims);
              collect(state.get("pending"), false, claims);
              return claims;
            });
  }

  @Override
  public Subscription watch(Runnable onCleared, Runnable onDeleted) {
    return LockFrames.watch(frame, onCleared, onDeleted);
  }

  @Override
  public boolean wasCleared() {
    return LockFrames.wasCleared();
  }

  @Override
  public Promise<RenewableLocks> another() {
    return Promises.fromPlatform(LockFrames.add())
        .map(added -> new BrowserLocks(JsValue.unwrap(added)));
  }

  @Override
  public void discard() {
    LockFrames.remove(frame);
  }

  @JSBody(
      params = "frame",
      script = "return (frame ? frame.contentWindow : globalThis).navigator.locks;")
  private static native JSObject managerOf(@Nullable JSObject frame);

  private static void collect(Value list, boolean held, List<Claim> claims) {
    for (int i = 0; i < list.size(); i++) {
      JSObject info = JsValue.unwrap(list.at(i));
      Mode mode = Js.text(info, "mode").equals("shared") ? Mode.SHARED : Mode.EXCLUSIVE;
      claims.add(new Claim(Js.text(info, "name"), mode, Js.text(info, "clientId"), held));
    }
  }

  @JSBody(
      params = {"manager", "name", "shared", "ifAvailable", "steal", "controller", "grant"},
      script =
          """
          var options = {mode: shared ? 'shared' : 'exclusive', ifAvailable: ifAvailable, steal: steal};
          if (!ifAvailable && !steal) options.signal = controller.signal;
          return manager.request(name, options, grant);
          """)
  private static native JSObject ask(
      JSObject manager,
      String name,
      boolean shared,
      boolean ifAvailable,
      boolean steal,
      JSObject controller,
      Grant grant);

  @JSBody(
      script =
          """
          var hold = {};
          hold.promise = new Promise(function(resolve) { hold.end = resolve; });
          return hold;
          """)
  private static native JSObject newHold();

  @JSBody(params = "hold", script = "hold.end();")
  private static native void letGo(JSObject hold);

  @JSBody(params = "manager", script = "return manager.query();")
  private static native JSObject snapshot(JSObject manager);
}
