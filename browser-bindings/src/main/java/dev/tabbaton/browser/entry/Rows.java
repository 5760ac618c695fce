package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.internal.sql.wire.Packed;
import dev.tabbaton.internal.sql.wire.RowChanges;
import dev.tabbaton.internal.sql.wire.Unpacker;
import dev.tabbaton.platform.Value;
import dev.tabbaton.platform.Values;
import dev.tabbaton.platform.Values.ListValue;
import java.util.function.Function;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSBodyImport;
import org.teavm.jso.JSObject;
import org.teavm.jso.core.JSNumber;
import org.teavm.jso.core.JSString;

/** Builds JavaScript's rows straight from packed results. */
final class Rows {
  private final Values values = BrowserPlatform.get().values();
  private final Unpacker from;

  Rows(byte[] packed) {
    from = new Unpacker(values, packed);
  }

  /** The first result's rows: objects if it has column names, and otherwise arrays. */
  Value rows() {
    from.nextResult();
    return JsValue.wrap(rows(cells(from.names())));
  }

  /** Gives the rows of each result of one watch. One that did not change is the same object. */
  static Function<byte[], JSObject> watched(boolean arrays) {
    RowChanges changes = new RowChanges();
    Value[] last = {JsValue.wrap(Js.undefined())};
    return packed -> {
      RowChanges.Change change = changes.next(packed);
      Rows fresh = new Rows(change.fresh());
      fresh.from.nextResult();
      JSObject names = fresh.cells(fresh.from.names());
      JSObject rows = fresh.rows(arrays ? newArray(0) : names);
      int[] sources = change.sources();
      if (sources != null) {
        rows = merge(sources, JsValue.unwrap(last[0]), rows);
      }
      last[0] = JsValue.wrap(rows);
      // The listener may sort its array.
      return slice(rows);
    };
  }

  private static JSObject merge(int[] sources, JSObject old, JSObject fresh) {
    JSObject rows = newArray(sources.length);
    for (int i = 0, used = 0; i < sources.length; i++) {
      set(rows, i, sources[i] == RowChanges.FRESH ? get(fresh, used++) : get(old, sources[i]));
    }
    return rows;
  }

  /** Each result as a {@code RunResult}, with rows as arrays if {@code arrays}. */
  Value results(boolean arrays) {
    ListValue results = values.list();
    while (from.nextResult()) {
      JSObject names = cells(from.names());
      JSObject rows = rows(arrays ? newArray(0) : names);
      results.add(JsValue.wrap(newResult(from.changes(), from.lastRowid(), names, rows)));
    }
    return results;
  }

  private JSObject rows(JSObject names) {
    int count = from.rows();
    int columns = from.columns();
    JSObject rows = newArray(count);
    if (JsValue.wrap(names).size() == 0) {
      for (int i = 0; i < count; i++) {
        set(rows, i, cells(columns));
      }
      return rows;
    }
    JSObject blank = blankRow(names);
    for (int i = 0; i < count; i++) {
      JSObject row = copyOf(blank);
      for (int column = 0; column < columns; column++) {
        setNamed(row, names, column, cell());
      }
      set(rows, i, row);
    }
    return rows;
  }

  private JSObject cells(int count) {
    JSObject cells = newArray(count);
    for (int i = 0; i < count; i++) {
      set(cells, i, cell());
    }
    return cells;
  }

  private JSObject cell() {
    return switch (from.tag()) {
      case Packed.INT -> JSNumber.valueOf(from.int32());
      case Packed.WHOLE, Packed.FLOAT -> JSNumber.valueOf(from.float64());
      case Packed.TEXT -> JSString.valueOf(from.text());
      case Packed.RAW_TEXT -> JSString.valueOf(from.rawText());
      case Packed.LONG -> JsValue.unwrap(values.bigint(from.int64()));
      case Packed.BLOB -> JsValue.unwrap(values.bytes(from.blob()));
      default -> JsValue.unwrap(values.nothing());
    };
  }

  @JSBody(params = "length", script = "return new Array(length);")
  private static native JSObject newArray(int length);

  @JSBody(
      params = {"array", "index", "value"},
      script = "array[index] = value;")
  private static native void set(JSObject array, int index, JSObject value);

  @JSBody(
      params = {"array", "index"},
      script = "return array[index];")
  private static native JSObject get(JSObject array, int index);

  @JSBody(params = "array", script = "return array.slice();")
  private static native JSObject slice(JSObject array);

  /** Its properties are its own, so even a column named __proto__ is then an ordinary one. */
  @JSBody(
      params = "names",
      script = "return Object.fromEntries(names.map(function(name) { return [name, null]; }));")
  private static native JSObject blankRow(JSObject names);

  @JSBody(
      params = "row",
      imports = @JSBodyImport(alias = "rows", fromModule = "./copy-row.js"),
      script = "return rows.copyRow(row);")
  private static native JSObject copyOf(JSObject row);

  @JSBody(
      params = {"row", "names", "index", "value"},
      script = "row[names[index]] = value;")
  private static native void setNamed(JSObject row, JSObject names, int index, JSObject value);

  @JSBody(
      params = {"changes", "rowid", "columns", "rows"},
      script =
          """
          var near = Number(rowid);
          var last = Number.isSafeInteger(near) ? near : rowid;
          return {changes: changes, lastInsertRowid: last, columns: columns, rows: rows};
          """)
  private static native JSObject newResult(
      int changes, long rowid, JSObject columns, JSObject rows);
}
