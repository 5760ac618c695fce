package dev.tabbaton.browser.entry;

import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.internal.sql.wire.Op;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sql.Queries;
import java.util.function.Function;
import org.teavm.jso.JSObject;

/** {@link Queries} for the facade, which has checked the SQL and copied the parameters. */
final class QueriesView {
  /** The methods that JavaScript sees. */
  interface Methods extends JSObject {
    String name();

    JSObject query(JSObject sql, JSObject parameters, JSObject options);

    JSObject values(JSObject sql, JSObject parameters, JSObject options);

    JSObject run(JSObject sql, JSObject parameters, JSObject options);

    JSObject exec(JSObject script, JSObject options);

    /** {@code statements} has each one's SQL and then its parameters. */
    JSObject batch(JSObject statements, boolean arrays, JSObject options);
  }

  private QueriesView() {}

  static Methods of(Queries queries) {
    return new Methods() {
      @Override
      public String name() {
        return queries.name();
      }

      @Override
      public JSObject query(JSObject sql, JSObject parameters, JSObject options) {
        return send(
            queries,
            onlyFirst(options) ? Op.FIRST_OF_QUERY : Op.QUERY,
            sql,
            parameters,
            options,
            QueriesView::rows);
      }

      @Override
      public JSObject values(JSObject sql, JSObject parameters, JSObject options) {
        return send(
            queries,
            onlyFirst(options) ? Op.FIRST_OF_VALUES : Op.VALUES,
            sql,
            parameters,
            options,
            QueriesView::rows);
      }

      @Override
      public JSObject run(JSObject sql, JSObject parameters, JSObject options) {
        return send(
            queries,
            Op.QUERY,
            sql,
            parameters,
            options,
            packed -> new Rows(packed.asBytes()).results(false).at(0));
      }

      @Override
      public JSObject exec(JSObject script, JSObject options) {
        return send(
            queries,
            Op.EXEC,
            script,
            Js.undefined(),
            options,
            none -> JsValue.wrap(Js.undefined()));
      }

      @Override
      public JSObject batch(JSObject statements, boolean arrays, JSObject options) {
        return send(
            queries,
            Op.BATCH,
            statements,
            Js.undefined(),
            options,
            packed -> new Rows(packed.asBytes()).results(arrays));
      }
    };
  }

  private static boolean onlyFirst(JSObject options) {
    return !Js.isAbsent(options) && Js.flag(options, "first");
  }

  private static Value rows(Value packed) {
    return new Rows(packed.asBytes()).rows();
  }

  private static JSObject send(
      Queries queries,
      int operation,
      JSObject first,
      JSObject second,
      JSObject options,
      Function<Value, Value> convert) {
    return Promises.toJs(
        () ->
            Waits.during(
                options,
                queries.usualWait(),
                wait -> queries.send(operation, JsValue.wrap(first), JsValue.wrap(second), wait)),
        convert);
  }
}
