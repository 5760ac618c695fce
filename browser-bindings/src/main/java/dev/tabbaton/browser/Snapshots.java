package dev.tabbaton.browser;

import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/** A structured clone, with the usual arguments of a call copied by hand, which is far quicker. */
final class Snapshots {
  private Snapshots() {}

  static JSObject take(JSObject value) {
    JSObject outcome = copy(value);
    if (Js.flag(outcome, "failed")) {
      throw Errors.fromPlatform(Js.get(outcome, "value"));
    }
    return Js.get(outcome, "value");
  }

  // A value is copied by hand only if it is a small tree of plain data. The list of what was seen
  // sends shared and circular references to structuredClone, which keeps them. A getter may throw
  // anything at all, so the catch is here and not in Java.
  @JSBody(
      params = "root",
      script =
          """
          var seen = [];
          var byHand = function(value) {
            if (typeof value === 'function' || typeof value === 'symbol') return seen;
            if (typeof value !== 'object' || value === null) return value;
            if (seen.length === 16 || seen.indexOf(value) >= 0) return seen;
            seen.push(value);
            var prototype = Object.getPrototypeOf(value);
            if (prototype === Uint8Array.prototype) return new Uint8Array(value);
            var isList = prototype === Array.prototype;
            if (!isList && prototype !== Object.prototype) return seen;
            if (isList && value.length > 256) return seen;
            var keys = Object.keys(value);
            if (keys.length > 256 || (isList && keys.length !== value.length)) return seen;
            var result = isList ? [] : {};
            for (var i = 0; i < keys.length; i++) {
              var key = isList ? i : keys[i];
              var part = byHand(value[key]);
              if (part === seen || key === '__proto__') return seen;
              result[key] = part;
            }
            return result;
          };
          try {
            var quick = byHand(root);
            return {failed: false, value: quick === seen ? structuredClone(root) : quick};
          } catch (error) {
            return {failed: true, value: error};
          }
          """)
  private static native JSObject copy(JSObject root);
}
