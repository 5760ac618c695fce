package dev.tabbaton.sql;

import dev.tabbaton.async.BatonException;
import dev.tabbaton.async.BatonException.Code;
import dev.tabbaton.async.Promise;
import dev.tabbaton.connection.Status;
import dev.tabbaton.emulator.EmulatedTab;
import dev.tabbaton.emulator.Origin;
import dev.tabbaton.emulator.Staging;
import dev.tabbaton.emulator.model.Point;
import dev.tabbaton.emulator.model.Trap;
import dev.tabbaton.emulator.sqlite.JdbcSqlEngine;
import dev.tabbaton.platform.Platform;
import dev.tabbaton.platform.SqlConnection;
import dev.tabbaton.platform.SqlEngine;
import dev.tabbaton.platform.Worker;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** A tab with the database open. */
record App(Origin origin, EmulatedTab tab, Database db) {
  static final String FOLDER = "tab-baton/notes";
  static final String MAIN = FOLDER + "/database.sqlite";
  static final String SCHEMA =
      "CREATE TABLE t (v UNIQUE); CREATE TABLE counter (n); INSERT INTO counter VALUES (0)";
  static final String INCREMENT = "UPDATE counter SET n = n + 1 RETURNING n";

  static DatabaseOptions options(Platform page) {
    return DatabaseOptions.of(
            Origin.worker(page, worker -> DatabaseWorker.run(worker, new JdbcSqlEngine(worker))))
        .withMigrations(List.of(Migration.script(SCHEMA)));
  }

  /** Without waiting for an owner. */
  static App start(Origin origin, UnaryOperator<DatabaseOptions> change) {
    EmulatedTab tab = origin.open();
    Platform page = tab.platform();
    return new App(origin, tab, Database.open(page, "notes", change.apply(options(page))));
  }

  static App start(Origin origin) {
    return start(origin, options -> options);
  }

  /** A later release of the app, with these migrations after the first. */
  static App startWith(Origin origin, Migration... later) {
    List<Migration> all = new ArrayList<>(List.of(Migration.script(SCHEMA)));
    all.addAll(Arrays.asList(later));
    return start(origin, options -> options.withMigrations(all));
  }

  /** The first is the owner and the second the standby, with its worker warm. */
  static App open(Origin origin) {
    return start(origin).ready();
  }

  /** Its worker dies at a statement with {@code crash()} in it. */
  static App openFragile(Origin origin) {
    EmulatedTab tab = origin.open();
    Platform page = tab.platform();
    Worker.Factory workers =
        Origin.worker(page, worker -> DatabaseWorker.run(worker, fragile(worker)));
    DatabaseOptions options =
        DatabaseOptions.of(workers).withMigrations(options(page).migrations());
    return new App(origin, tab, Database.open(page, "notes", options)).ready();
  }

  private static SqlEngine fragile(Platform worker) {
    return tampered(
        worker,
        "crash()",
        () -> {
          Origin.contextOf(worker).crash();
          throw new IllegalStateException("The worker is dead.");
        });
  }

  /** An engine that runs {@code instead} before it prepares a statement with this text in it. */
  static SqlEngine tampered(Platform worker, String text, Runnable instead) {
    return (main, wal, journal) ->
        tampered(new JdbcSqlEngine(worker).open(main, wal, journal), text, instead);
  }

  private static SqlConnection tampered(SqlConnection real, String text, Runnable instead) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("openReader")) {
            return tampered(real.openReader(), text, instead);
          } else if (method.getName().equals("prepare") && arguments[0].toString().contains(text)) {
            instead.run();
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Class<?>[] port = {SqlConnection.class};
    return (SqlConnection) Proxy.newProxyInstance(App.class.getClassLoader(), port, handler);
  }

  App ready() {
    origin.await(db.ready());
    origin.runFor(100);
    return this;
  }

  Promise<Result> insert(Object value) {
    return db.run("INSERT INTO t VALUES (?)", value);
  }

  Result run(String sql, Object... parameters) {
    return origin.await(db.run(sql, parameters));
  }

  Object scalar(String sql) {
    return run(sql).scalar();
  }

  List<Object> rows() {
    return column(run("SELECT v FROM t ORDER BY rowid"));
  }

  static List<Object> column(Result result) {
    return result.rows().stream().map(row -> row.get(0)).toList();
  }

  void awaitStatus(Status status) {
    origin.runUntil(() -> db.status() == status, 5_000);
  }

  /** Crashes this tab, the owner, between its next commit and the reply. */
  Trap crashBeforeReplying() {
    return origin.at(Point.FLUSHED).in(tab).run(tab::crash);
  }

  /** Opens a transaction that has inserted {@code value}, and commits once {@code go} resolves. */
  Promise<Void> holdTransaction(Object value, Promise<Void> go) {
    Promise<Void> inside = new Promise<>();
    Promise<Void> done =
        db.transaction(
            tx ->
                tx.run("INSERT INTO t VALUES (?)", value)
                    .then(
                        inserted -> {
                          inside.resolve(null);
                          return go;
                        }));
    origin.await(inside);
    return done;
  }

  BatonException failure(Promise<?> call, Code code) {
    return Staging.failure(origin, call, code);
  }
}
