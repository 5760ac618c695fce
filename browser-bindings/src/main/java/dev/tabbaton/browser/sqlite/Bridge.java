package dev.tabbaton.browser.sqlite;

import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * Links {@code bridge.wat} to SQLite and to the Java that it calls. Its functions then have C
 * pointers.
 */
final class Bridge {
  // Where each run of functions starts, in the order of the module's table.
  static final int FILE_METHODS = 0;
  static final int VFS_METHODS = 16;
  static final int RANDOMNESS = 20;
  static final int PROGRESS = 21;
  static final int FUNCTION_PARTS = 22;
  static final int COMPARE = 26;
  private static final int COUNT = 27;

  private final Wasm wasm;
  private final int first;

  Bridge(Wasm wasm) {
    this.wasm = wasm;
    first = growTable(wasm.exports, COUNT);
  }

  int pointer(int function) {
    return first + function;
  }

  /** Gives the function that runs a statement, or null if this browser cannot pause it. */
  JSObject link(
      JSObject bytes,
      Vfs.Methods vfs,
      Driver.Methods driver,
      Functions.Methods functions,
      Collations.Methods collations) {
    return instantiate(bytes, wasm.exports, first, vfs, driver, functions, collations);
  }

  @JSBody(
      params = {"sqlite", "count"},
      script = "return sqlite.__indirect_function_table.grow(count);")
  private static native int growTable(JSObject sqlite, int count);

  @JSBody(
      params = {"bytes", "sqlite", "first", "vfs", "driver", "functions", "collations"},
      script =
          """
          function bound(object) {
            return new Proxy({}, {get: function(none, name) { return object[name].bind(object); }});
          }
          var pause = bound(driver).pause, able = !!WebAssembly.Suspending;
          var instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
            sqlite: sqlite, place: {first: first}, vfs: bound(vfs), driver: bound(driver), functions: bound(functions),
            collations: bound(collations), suspending: {pause: able ? new WebAssembly.Suspending(pause) : pause}
          });
          return able ? WebAssembly.promising(instance.exports.drive) : null;
          """)
  private static native JSObject instantiate(
      JSObject bytes,
      JSObject sqlite,
      int first,
      JSObject vfs,
      JSObject driver,
      JSObject functions,
      JSObject collations);
}
