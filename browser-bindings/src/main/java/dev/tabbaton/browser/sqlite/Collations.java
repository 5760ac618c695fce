package dev.tabbaton.browser.sqlite;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.teavm.jso.JSObject;

/** The app's own collations. */
final class Collations {
  private static final int UTF8 = 1;

  /** What {@code bridge.wat} calls. */
  interface Methods extends JSObject {
    int compare(int key, int firstSize, int first, int secondSize, int second);
  }

  /**
   * One collation on one connection. SQLite gives it no way to fail, so it tells the connection.
   */
  private record Use(Value compare, Consumer<String> onFailure) {}

  private final Values values = BrowserPlatform.get().values();
  private final Wasm wasm;
  private final int pointer;

  /** The list in {@code functions.ts}. */
  private final Value definitions;

  private final Map<Integer, Use> uses = new HashMap<>();
  private int lastKey;

  Collations(Wasm wasm, Bridge bridge, JSObject definitions) {
    this.wasm = wasm;
    this.definitions = JsValue.wrap(definitions);
    pointer = bridge.pointer(Bridge.COMPARE);
  }

  /** Gives SQLite's result code. {@code taken} gets what to {@link #forget} at the close. */
  int addAll(int db, Consumer<String> onFailure, List<Integer> taken) {
    int code = 0;
    for (int i = 0; i < definitions.size() && code == 0; i++) {
      uses.put(++lastKey, new Use(definitions.at(i).get("compare"), onFailure));
      taken.add(lastKey);
      wasm.put(definitions.at(i).get("name").asString());
      code = wasm.exports.createCollation(db, wasm.scratch(), UTF8, lastKey, pointer);
    }
    return code;
  }

  void forget(int key) {
    uses.remove(key);
  }

  Methods methods() {
    return new Methods() {
      @Override
      public int compare(int key, int firstSize, int first, int secondSize, int second) {
        Use use = Objects.requireNonNull(uses.get(key));
        Value texts =
            values
                .list()
                .add(values.decode(wasm.heap(), first, firstSize))
                .add(values.decode(wasm.heap(), second, secondSize));
        Value order =
            JsValue.wrap(Functions.apply(JsValue.unwrap(use.compare), JsValue.unwrap(texts), 0));
        if (order.kind() == Value.Kind.NUMBER) {
          return order.asInt();
        }
        use.onFailure.accept(order.at(0).asString());
        return 0;
      }
    };
  }
}
