package dev.tabbaton.browser;

import dev.tabbaton.async.Subscription;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * How a page hears that Chromium is replacing its locks, and the frames that reach the new ones.
 */
final class LockFrames {
  private LockFrames() {}

  /** Chromium keeps locks in the storage bucket that a clearing deletes. Only it has buckets. */
  @JSBody(script = "return 'storageBuckets' in navigator;")
  static native boolean areNeeded();

  /** Kept on the global object, because each copy of the package has its own statics. */
  @JSBody(script = "return !!globalThis[Symbol['for']('tab-baton.cleared')];")
  static native boolean wasCleared();

  static Subscription watch(@Nullable JSObject frame, Runnable onCleared, Runnable onDeleted) {
    Js.Task stop = listen(frame, onCleared::run, onDeleted::run);
    return () -> stop.run();
  }

  /**
   * A clearing closes every IndexedDB connection, so one is kept open to an empty database. It is
   * the frame's if there is one, because an open during a clearing can hang all IndexedDB in its
   * context. A frame that the app removes takes its locks with it, and only its {@code pagehide}
   * says so. The first open is slow, so the task's lock requests go out before it.
   *
   * <p>A clearing also aborts an open that is under way. That counts only as a first sign, or an
   * IndexedDB that always fails so would take the locks away again and again.
   */
  @JSBody(
      params = {"frame", "onCleared", "onDeleted"},
      script =
          """
          var database, watching = true, key = Symbol['for']('tab-baton.cleared');
          function tell() {
            if (watching) onCleared();
          }
          function closed() {
            globalThis[key] = true;
            tell();
          }
          function connect() {
            var request = (frame ? frame.contentWindow : globalThis).indexedDB.open('tab-baton-watch');
            request.onerror = function(event) {
              event.preventDefault();
              if (request.error.name === 'AbortError' && !globalThis[key]) closed();
            };
            request.onsuccess = function() {
              database = request.result;
              database.onclose = closed;
              database.onversionchange = function() {
                database.close();
                if (watching) onDeleted();
              };
              if (!watching) database.close();
            };
          }
          Promise.resolve().then(connect)['catch'](function(denied) {});
          if (frame) {
            frame.contentWindow.addEventListener('pagehide', function(event) {
              if (!event.persisted) tell();
            });
          }
          return function() {
            watching = false;
            if (database) database.close();
          };
          """)
  private static native Js.Task listen(
      @Nullable JSObject frame, Js.Task onCleared, Js.Task onDeleted);

  /**
   * Gives an empty frame, which loads nothing and so needs no leave from a CSP. An estimate is
   * mostly answered only once a clearing is over, which saves frames that would come too early.
   */
  @JSBody(
      script =
          """
          function add() {
            var frame = document.createElement('iframe');
            frame.hidden = true;
            document.documentElement.append(frame);
            return frame;
          }
          return navigator.storage.estimate().then(add, add);
          """)
  static native JSObject add();

  @JSBody(params = "frame", script = "if (frame) frame.remove();")
  static native void remove(@Nullable JSObject frame);
}
