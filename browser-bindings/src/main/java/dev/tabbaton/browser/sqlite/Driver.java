package dev.tabbaton.browser.sqlite;

import dev.tabbaton.async.Promise;
import dev.tabbaton.browser.Js;
import dev.tabbaton.platform.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.teavm.jso.JSBody;
import org.teavm.jso.JSFunctor;
import org.teavm.jso.JSObject;

/** Runs statements so that they can pause, where the browser has JavaScript Promise Integration. */
final class Driver {
  /** Four times what SQLite is built with, as nothing would notice an overflow. */
  private static final int STACK = 2 << 20;

  /** What {@code bridge.wat} calls. Each gives 1 for yes. */
  interface Methods extends JSObject {
    /** Whether to step again. */
    int stepped(int db, int code);

    int interrupts(int db);

    int wantsPause(int db);

    /** Gives a promise of the end of the pause that was just wanted. */
    JSObject pause();
  }

  /** One statement, from its first step to its last. */
  static final class Run {
    final int db;
    final BooleanSupplier onRow;
    int code;
    boolean over;
    @Nullable RuntimeException thrown;

    Run(int db, BooleanSupplier onRow) {
      this.db = db;
      this.onRow = onRow;
    }
  }

  final List<WasmConnection> connections = new ArrayList<>();
  JSObject drive = Js.undefined();

  private final Wasm wasm;
  private final List<Integer> freeStacks = new ArrayList<>();
  private Promise<Void> wanted = Promise.done();

  /** The run that began or stepped last, which saves looking for it at each row. */
  private @Nullable Run latest;

  Driver(Wasm wasm) {
    this.wasm = wasm;
  }

  boolean canPause() {
    return !Js.isAbsent(drive);
  }

  /** Most statements never pause, and the promise has then settled already. */
  Promise<Void> run(WasmConnection connection, int statement, BooleanSupplier onRow) {
    int stack =
        freeStacks.isEmpty()
            ? wasm.exports.malloc(STACK)
            : freeStacks.remove(freeStacks.size() - 1);
    if (stack == 0) {
      throw new SqlException("SQLITE_NOMEM", "out of memory", null);
    }
    Run run = new Run(connection.db, onRow);
    latest = run;
    connection.run = run;
    JSObject ended = start(drive, connection.db, statement, (stack + STACK) & -16);
    Promise<Void> result = new Promise<>();
    if (run.over) {
      finish(connection, run, stack, result);
    } else {
      await(
          ended,
          none -> finish(connection, run, stack, result),
          error ->
              result.reject(
                  wasm.thrownThrough(error, new IllegalStateException(Js.text(error, "message")))));
    }
    return result;
  }

  private void finish(WasmConnection connection, Run run, int stack, Promise<Void> result) {
    freeStacks.add(stack);
    connection.run = null;
    RuntimeException error = run.thrown != null ? run.thrown : connection.errorOfStep(run.code);
    if (error == null) {
      result.resolve(null);
    } else {
      result.reject(error);
    }
  }

  Methods methods() {
    return new Methods() {
      @Override
      public int stepped(int db, int code) {
        if (latest == null || latest.db != db) {
          latest = Objects.requireNonNull(find(db).run);
        }
        Run run = latest;
        run.code = code;
        run.over = true;
        try {
          run.over = code != WasmStatement.ROW || !run.onRow.getAsBoolean();
        } catch (RuntimeException e) {
          run.thrown = e;
        }
        return run.over ? 0 : 1;
      }

      @Override
      public int interrupts(int db) {
        return find(db).interrupts() ? 1 : 0;
      }

      @Override
      public int wantsPause(int db) {
        wanted = find(db).pause.get();
        return wanted.isSettled() ? 0 : 1;
      }

      @Override
      public JSObject pause() {
        return newPromise(resume -> wanted.always(resume::run));
      }
    };
  }

  private WasmConnection find(int db) {
    int i = 0;
    while (connections.get(i).db != db) {
      i++;
    }
    return connections.get(i);
  }

  @JSFunctor
  private interface Executor extends JSObject {
    void start(Js.Task resolve);
  }

  @JSBody(params = "executor", script = "return new Promise(executor);")
  private static native JSObject newPromise(Executor executor);

  @JSBody(
      params = {"drive", "db", "statement", "stack"},
      script = "return drive(db, statement, stack);")
  private static native JSObject start(JSObject drive, int db, int statement, int stack);

  @JSBody(
      params = {"promise", "onValue", "onError"},
      script = "promise.then(onValue, onError);")
  private static native void await(JSObject promise, Js.Handler onValue, Js.Handler onError);
}
