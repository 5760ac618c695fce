package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.election.Election;
import dev.tabbaton.locks.Lock;
import dev.tabbaton.locks.LockOptions;
import dev.tabbaton.locks.Locks;
import dev.tabbaton.platform.Value;
import dev.tabbaton.wipe.Wipe;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** What the {@code tab-baton} facade calls. Its arguments have been checked. */
public final class IndexEntry {
  /** The tests' program sets it to those in memory. */
  static @Nullable Locks locks;

  private IndexEntry() {}

  @JSExport
  public static JSObject withLock(String name, JSObject work, JSObject options) {
    return waiting(
        options,
        wait -> locks().withLock(name, read(options).waiting(wait), lock -> run(work, lock)),
        value -> value);
  }

  @JSExport
  public static JSObject tryLock(String name, JSObject work, JSObject options) {
    return Promises.toJs(
        () -> locks().tryLock(name, read(options), lock -> run(work, lock)), LockViews::attempt);
  }

  @JSExport
  public static JSObject foreground(String name, JSObject work, JSObject options) {
    return waiting(
        options,
        wait -> locks().priorityLock(name).foreground(wait, lock -> run(work, lock)),
        value -> value);
  }

  @JSExport
  public static JSObject background(String name, JSObject more, JSObject step, JSObject options) {
    return waiting(
        options,
        wait ->
            locks()
                .priorityLock(name)
                .backgroundWhile(
                    () -> Callbacks.call(more).map(Value::asBoolean),
                    wait,
                    lock -> run(step, lock).toVoid()),
        nothing -> JsValue.wrap(Js.undefined()));
  }

  @JSExport
  public static JSObject once(String name, JSObject work, JSObject options) {
    return waiting(
        options,
        wait -> locks().once(name, wait, lock -> run(work, lock).toVoid()),
        ran -> BrowserPlatform.get().values().string(ran ? "ran" : "already-done"));
  }

  @JSExport
  public static JSObject elect(String name, JSObject lead) {
    return LockViews.election(
        Election.join(locks(), name, term -> Callbacks.call(lead, LockViews.term(term)).toVoid()));
  }

  @JSExport
  public static JSObject capabilities() {
    return Promises.toJs(() -> locks().capabilities(), LockViews::capabilities);
  }

  @JSExport
  public static JSObject inspect() {
    return Promises.toJs(() -> locks().inspect(), LockViews::inspection);
  }

  @JSExport
  public static JSObject wipe(JSObject options) {
    return Promises.toJs(
        () -> Waits.during(options, Wait.DEFAULT, wait -> Wipe.run(locks(), wait)));
  }

  @JSExport
  public static JSObject connect(String name, JSObject options, JSObject revive, JSObject broker) {
    BrowserPlatform.useBroker(broker);
    return Errors.guard(
        () -> JsValue.wrap(ServiceView.connect(name, JsValue.wrap(options), revive)));
  }

  private static Locks locks() {
    if (locks == null) {
      locks = new Locks(BrowserPlatform.get());
    }
    return locks;
  }

  private static <T extends @Nullable Object> JSObject waiting(
      JSObject options, Function<Wait, Promise<T>> work, Function<T, Value> convert) {
    return Promises.toJs(() -> Waits.during(options, Wait.DEFAULT, work), convert);
  }

  private static Promise<Value> run(JSObject work, Lock lock) {
    return Callbacks.call(work, LockViews.lock(lock));
  }

  private static LockOptions read(JSObject options) {
    if (Js.isAbsent(options)) {
      return LockOptions.EXCLUSIVE;
    }
    LockOptions read =
        Js.text(options, "mode").equals("shared") ? LockOptions.SHARED : LockOptions.EXCLUSIVE;
    if (Js.flag(options, "label")) {
      read = read.labelled(Js.text(options, "label"));
    }
    return Js.flag(options, "steal") ? read.stealing() : read;
  }
}
