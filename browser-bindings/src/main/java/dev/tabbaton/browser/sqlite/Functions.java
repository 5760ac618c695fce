package dev.tabbaton.browser.sqlite;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.platform.SqlException;
import dev.tabbaton.platform.SqlStatement;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSObject;

/**
 * SQL functions: the app's own, whose values cross as parameters and results do, and the library's.
 */
final class Functions {
  private static final int UTF8 = 1;
  private static final int DETERMINISTIC = 0x800;
  private static final int INNOCUOUS = 0x200000;
  private static final int ANY_COUNT = -1;

  /** What {@code bridge.wat} calls. */
  interface Methods extends JSObject {
    /** {@code part} says which of a definition's functions. */
    void call(int part, int context, int count, int values);
  }

  private final Values values = BrowserPlatform.get().values();
  private final Wasm wasm;
  private final Exports c;
  private final int parts;

  /**
   * The list in {@code functions.ts}. A function's user data is its index there, or else a negative
   * key of {@link #own}.
   */
  private final Value definitions;

  private final Map<Integer, IntSupplier> own = new HashMap<>();
  private int lastOwn;

  Functions(Wasm wasm, Bridge bridge, JSObject definitions) {
    this.wasm = wasm;
    this.c = wasm.exports;
    this.definitions = JsValue.wrap(definitions);
    parts = bridge.pointer(Bridge.FUNCTION_PARTS);
  }

  /** Gives SQLite's result code, as {@link #addOwn} does. */
  int addAll(int db) {
    int code = 0;
    for (int i = 0; i < definitions.size() && code == 0; i++) {
      Value definition = definitions.at(i);
      int count = definition.get("parts").size();
      int flags =
          UTF8
              | (Js.flag(JsValue.unwrap(definition), "deterministic")
                  ? DETERMINISTIC | INNOCUOUS
                  : 0);
      wasm.put(definition.get("name").asString());
      code =
          count == 1
              ? c.createFunction(db, wasm.scratch(), ANY_COUNT, flags, i, parts, 0, 0, 0)
              : c.createWindowFunction(
                  db,
                  wasm.scratch(),
                  ANY_COUNT,
                  flags,
                  i,
                  parts,
                  parts + 1,
                  count > 2 ? parts + 2 : 0,
                  count > 2 ? parts + 3 : 0,
                  0);
    }
    return code;
  }

  /** {@code taken} gets what to {@link #forget} when the connection closes. */
  int addOwn(int db, String name, IntSupplier result, List<Integer> taken) {
    own.put(--lastOwn, result);
    taken.add(lastOwn);
    wasm.put(name);
    return c.createFunction(db, wasm.scratch(), 0, UTF8 | INNOCUOUS, lastOwn, parts, 0, 0, 0);
  }

  void forget(int key) {
    own.remove(key);
  }

  Methods methods() {
    return new Methods() {
      @Override
      public void call(int part, int context, int count, int arguments) {
        int index = c.userData(context);
        if (index < 0) {
          c.resultInt64(context, Objects.requireNonNull(own.get(index)).getAsInt());
          return;
        }
        try {
          callApp(definitions.at(index).get("parts"), part, context, count, arguments);
        } catch (SqlException e) {
          fail(context, String.valueOf(e.getMessage()));
        }
      }
    };
  }

  private void callApp(Value all, int part, int context, int count, int arguments) {
    Values.ListValue list = values.list();
    for (int i = 0; i < count; i++) {
      list.add(read(wasm.peek(arguments + 4 * i)));
    }
    int group = all.size() == 1 ? 0 : c.aggregateContext(context, 4);
    Value result = JsValue.wrap(apply(JsValue.unwrap(all.at(part)), JsValue.unwrap(list), group));
    switch (result.kind()) {
      case NULL -> {}
      case BOOLEAN -> c.resultInt64(context, result.asBoolean() ? 1 : 0);
      case BIGINT -> c.resultInt64(context, result.asLong());
      case NUMBER -> {
        double number = result.asNumber();
        if (number == Math.floor(number) && Math.abs(number) <= Packed.MAX_SAFE) {
          c.resultInt64(context, (long) number);
        } else {
          c.resultDouble(context, number);
        }
      }
      case STRING -> {
        int length = wasm.put(result.asString());
        c.resultText(context, wasm.scratch(), length, Wasm.TRANSIENT);
      }
      case BYTES -> {
        byte[] bytes = result.asBytes();
        wasm.put(bytes);
        c.resultBlob(context, wasm.scratch(), bytes.length, Wasm.TRANSIENT);
      }
      default -> fail(context, result.at(0).asString());
    }
  }

  private Value read(int value) {
    int type = c.valueType(value);
    if (type == SqlStatement.NULL) {
      return values.nothing();
    } else if (type == SqlStatement.INTEGER || type == SqlStatement.FLOAT) {
      double near = c.valueDouble(value);
      return type == SqlStatement.FLOAT || Math.abs(near) <= Packed.MAX_SAFE
          ? values.number(near)
          : values.bigint(c.valueInt64(value));
    }
    int start = type == SqlStatement.TEXT ? c.valueText(value) : c.valueBlob(value);
    int size = c.valueBytes(value);
    if (start == 0 && size > 0) {
      throw new SqlException("SQLITE_NOMEM", "There is no memory for a function's argument.", null);
    } else if (type == SqlStatement.TEXT) {
      return values.string(values.decode(wasm.heap(), start, size));
    }
    byte[] bytes = new byte[size];
    System.arraycopy(wasm.heap(), start, bytes, 0, size);
    return values.bytes(bytes);
  }

  private void fail(int context, String message) {
    int length = wasm.put(message);
    c.resultError(context, wasm.scratch(), length);
  }

  /** Gives a value that SQL has, or else a list with an error's text in it. */
  @JSBody(
      params = {"part", "list", "group"},
      script =
          """
          try {
            var result = part(list, group), type = typeof result;
            if (result instanceof Error) throw result;
            if (result instanceof ArrayBuffer) return new Uint8Array(result);
            if (ArrayBuffer.isView(result)) return new Uint8Array(result.buffer, result.byteOffset, result.byteLength);
            if (type === 'bigint' && BigInt.asIntN(64, result) !== result) return ['A function gave a bigint of over 64 bits.'];
            if (result == null || (type !== 'object' && type !== 'function' && type !== 'symbol')) return result;
            return ['A function gave a ' + Object.prototype.toString.call(result).slice(8, -1) +
              '. It must be synchronous, and give null, a number, a bigint, a string, a boolean or a Uint8Array.'];
          } catch (error) {
            try {
              return [String(error)];
            } catch (unprintable) {
              return ['A function threw an object.'];
            }
          }
          """)
  static native JSObject apply(JSObject part, JSObject list, int group);
}
