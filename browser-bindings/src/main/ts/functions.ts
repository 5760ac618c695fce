// The app's own SQL functions, handed to SQLite's JavaScript API for each connection that the worker opens.
import { checkFunction, checkName, checkObject } from './checks.js';
import { type Converters, giveResult, readArguments } from './function-values.js';
import type { Value } from './parameters.js';

/** What it returns is the result, unless that is undefined. */
type Callback = (context: number, args: Value[]) => unknown;

/** The part of SQLite's module that this uses. */
export type Sqlite = Converters & {
  capi: {
    SQLITE_UTF8: number;
    SQLITE_DETERMINISTIC: number;
    SQLITE_INNOCUOUS: number;
    sqlite3_auto_extension(onOpen: (db: number) => number): number;
    sqlite3_js_aggregate_context(context: number, bytes: number): number;
    sqlite3_result_error_js(context: number, error: unknown): void;
    sqlite3_create_function_v2(...args: unknown[]): number;
    sqlite3_create_window_function(...args: unknown[]): number;
  };
  wasm: { installFunction(signature: string, body: (...args: number[]) => void): number };
};

/** Makes its C functions once, and gives what adds them to a connection. */
type Definition = (sqlite: Sqlite) => (db: number) => number;

export interface Aggregate<State> {
  start(): State;
  step(state: State, ...args: Value[]): State;
  /** Takes a row out again. With it, the aggregate is also a window function. */
  inverse?(state: State, ...args: Value[]): State;
  result(state: State): Value | boolean;
}

const ANY_NUMBER_OF_ARGUMENTS = -1;
const definitions: Definition[] = [];

/** The C signatures: an aggregate's result is asked for with the context alone, and all else also gets arguments. */
const WITH_ARGUMENTS = 'v(pip)';
const CONTEXT_ONLY = 'v(p)';

/** Gives a pointer to a C function. SQLite's API would convert the values itself if it were given `callback`. */
function pointerTo(sqlite: Sqlite, signature: string, callback: Callback): number {
  return sqlite.wasm.installFunction(signature, (context = 0, count = 0, array = 0) => {
    try {
      giveResult(sqlite, context, callback(context, readArguments(sqlite, count, array)));
    } catch (error) {
      sqlite.capi.sqlite3_result_error_js(context, error);
    }
  });
}

/** A `deterministic` function depends on its arguments alone, and may be used in indexes and constraints. */
export function defineFunction(
  name: string,
  call: (...args: Value[]) => Value | boolean,
  options: { deterministic?: boolean } = {},
): void {
  checkName(name, "A function's name");
  checkFunction(call, `The function ${name}`);
  definitions.push((sqlite) => {
    const { capi } = sqlite;
    const flags = capi.SQLITE_UTF8 | (options.deterministic ? capi.SQLITE_DETERMINISTIC | capi.SQLITE_INNOCUOUS : 0);
    const scalar = pointerTo(sqlite, WITH_ARGUMENTS, (_, args) => call(...args));
    return (db) => capi.sqlite3_create_function_v2(db, name, ANY_NUMBER_OF_ARGUMENTS, flags, 0, scalar, 0, 0, 0);
  });
}

export function defineAggregate<State>(name: string, aggregate: Aggregate<State>): void {
  checkName(name, "An aggregate's name");
  checkObject(aggregate, `The aggregate ${name}`);
  for (const part of ['start', 'step', 'result'] as const) checkFunction(aggregate[part], `"${part}" of ${name}`);
  definitions.push((sqlite) => {
    const { capi } = sqlite;
    const states = new Map<number, State>();
    const group = (context: number) => capi.sqlite3_js_aggregate_context(context, 4);
    const state = (context: number) =>
      states.has(group(context)) ? (states.get(group(context)) as State) : aggregate.start();
    const fold = (next: Aggregate<State>['step']) =>
      pointerTo(sqlite, WITH_ARGUMENTS, (context, args) => {
        states.set(group(context), next.call(aggregate, state(context), ...args));
      });
    const step = fold(aggregate.step);
    const final = pointerTo(sqlite, CONTEXT_ONLY, (context) => {
      const last = state(context);
      states.delete(group(context));
      return aggregate.result(last);
    });
    const head = [name, ANY_NUMBER_OF_ARGUMENTS, capi.SQLITE_UTF8, 0];
    if (!aggregate.inverse) return (db) => capi.sqlite3_create_function_v2(db, ...head, 0, step, final, 0);
    const value = pointerTo(sqlite, CONTEXT_ONLY, (context) => aggregate.result(state(context)));
    const inverse = fold(aggregate.inverse);
    return (db) => capi.sqlite3_create_window_function(db, ...head, step, final, value, inverse, 0);
  });
}

export function installFunctions(sqlite: Sqlite): void {
  // A worker may go on defining after SQLite has loaded, so each definition is taken when a connection first needs it.
  const adders: ReturnType<Definition>[] = [];
  sqlite.capi.sqlite3_auto_extension((db) => {
    adders.push(...definitions.splice(0).map((define) => define(sqlite)));
    return adders.reduce((code, add) => code || add(db), 0);
  });
}
