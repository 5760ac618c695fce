package dev.tabbaton.browser.entry;

import dev.tabbaton.async.Promise;
import dev.tabbaton.async.Wait;
import dev.tabbaton.browser.BrowserPlatform;
import dev.tabbaton.browser.BrowserWorker;
import dev.tabbaton.browser.Callbacks;
import dev.tabbaton.browser.Errors;
import dev.tabbaton.browser.Js;
import dev.tabbaton.browser.JsValue;
import dev.tabbaton.browser.Promises;
import dev.tabbaton.browser.Waits;
import dev.tabbaton.platform.Value;
import dev.tabbaton.sql.Database;
import dev.tabbaton.sql.DatabaseOptions;
import dev.tabbaton.sql.Migration;
import dev.tabbaton.sql.Progress;
import dev.tabbaton.sql.Queries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.teavm.jso.JSExport;
import org.teavm.jso.JSObject;

/** What the {@code tab-baton/sqlite} facade calls. Its arguments have been checked. */
public final class SqliteEntry {
  /** Moving hundreds of megabytes takes longer than a call should. */
  private static final double BACKUP_TIMEOUT = 600_000;

  /** A database's methods, as JavaScript sees them. */
  interface Methods extends JSObject {
    ConnectionView.Methods connection();

    QueriesView.Methods queries();

    JSObject transaction(JSObject work, boolean rebuild, JSObject options);

    JSObject watch(String sql, JSObject parameters, JSObject listener, JSObject onError);

    JSObject exportFile(JSObject options);

    JSObject importFile(JSObject blob, JSObject options);

    /** {@code next} resolves with a {@code Uint8Array}, which is empty at the end. */
    JSObject importStream(JSObject next, JSObject options);

    JSObject importPool(String folder, String path, JSObject options);
  }

  private SqliteEntry() {}

  @JSExport
  public static JSObject open(String name, JSObject options, JSObject startBroker) {
    BrowserPlatform.useBroker(startBroker);
    return Errors.guard(
        () ->
            JsValue.wrap(
                view(Database.open(BrowserPlatform.get(), name, read(JsValue.wrap(options))))));
  }

  @JSExport
  public static JSObject remove(String name, JSObject options) {
    return Promises.toJs(
        () ->
            Waits.during(
                options, Wait.DEFAULT, wait -> Database.delete(BrowserPlatform.get(), name, wait)));
  }

  private static DatabaseOptions read(Value options) {
    Value steps = options.get("migrations");
    List<Migration> migrations = new ArrayList<>();
    for (int i = 0; !steps.isNull() && i < steps.size(); i++) {
      Value step = steps.at(i);
      migrations.add(queries -> Callbacks.call(JsValue.unwrap(step), QueriesView.of(queries)));
    }
    Map<String, String> pragmas = new LinkedHashMap<>();
    for (String pragma : options.get("pragmas").keys()) {
      pragmas.put(pragma, options.get("pragmas").get(pragma).asString());
    }
    DatabaseOptions usual =
        DatabaseOptions.of(BrowserWorker.factory(JsValue.unwrap(options.get("worker"))));
    Value timeout = options.get("timeout");
    Value idleLimit = options.get("idleLimit");
    Value wasmUrl = options.get("wasmUrl");
    return new DatabaseOptions(
        usual.workers(),
        steps.isNull() ? null : migrations,
        pragmas,
        timeout.isNull() ? usual.timeout() : timeout.asNumber(),
        idleLimit.isNull() ? usual.idleLimit() : idleLimit.asNumber(),
        wasmUrl.isNull() ? null : wasmUrl.asString());
  }

  private static Progress progress(Database db, JSObject options) {
    JSObject listener = Js.isAbsent(options) ? options : Js.get(options, "onProgress");
    return (done, total) -> {
      if (!Js.isAbsent(listener)) {
        Callbacks.notify(
            listener,
            JsValue.unwrap(db.values().number((double) done)),
            total == Progress.UNKNOWN
                ? Js.undefined()
                : JsValue.unwrap(db.values().number((double) total)));
      }
    };
  }

  private static Methods view(Database db) {
    Wait backup = Wait.upTo(Math.max(BACKUP_TIMEOUT, db.usualWait().timeout()));
    return new Methods() {
      @Override
      public ConnectionView.Methods connection() {
        return ConnectionView.of(db);
      }

      @Override
      public QueriesView.Methods queries() {
        return QueriesView.of(db);
      }

      @Override
      public JSObject transaction(JSObject work, boolean rebuild, JSObject options) {
        Function<Queries, Promise<Value>> body = tx -> Callbacks.call(work, QueriesView.of(tx));
        return Promises.toJs(
            () ->
                Waits.during(
                    options,
                    db.usualWait(),
                    wait -> rebuild ? db.rebuild(body, wait) : db.transaction(body, wait)),
            result -> result);
      }

      @Override
      public JSObject watch(String sql, JSObject parameters, JSObject listener, JSObject onError) {
        return Callbacks.unsubscribe(
            db.watchPacked(
                sql,
                JsValue.wrap(parameters),
                packed -> Callbacks.notify(listener, JsValue.unwrap(new Rows(packed).rows())),
                error -> Callbacks.notify(onError, Errors.toJs(error))));
      }

      @Override
      public JSObject exportFile(JSObject options) {
        return Promises.toJs(
            () -> Waits.during(options, backup, wait -> db.exportFile(wait, progress(db, options))),
            db.values()::blob);
      }

      @Override
      public JSObject importFile(JSObject blob, JSObject options) {
        return Promises.toJs(
            () ->
                Waits.during(
                    options,
                    backup,
                    wait ->
                        db.importFile(JsValue.wrap(blob).asBlob(), wait, progress(db, options))));
      }

      @Override
      public JSObject importStream(JSObject next, JSObject options) {
        Supplier<Promise<byte[]>> chunks = () -> Callbacks.call(next).map(Value::asBytes);
        return Promises.toJs(
            () ->
                Waits.during(
                    options, backup, wait -> db.importStream(chunks, wait, progress(db, options))));
      }

      @Override
      public JSObject importPool(String folder, String path, JSObject options) {
        return Promises.toJs(
            () -> Waits.during(options, backup, wait -> db.importPool(folder, path, wait)));
      }
    };
  }
}
