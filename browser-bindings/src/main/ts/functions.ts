// The app's own SQL functions, handed to SQLite's JavaScript API for each connection that the worker opens.
import { checkFunction, checkName, checkObject } from './checks.js';
import type { Value } from './parameters.js';

type Callback = (context: number, ...args: Value[]) => unknown;

/** The part of SQLite's module that this uses. */
export interface Sqlite {
  capi: {
    SQLITE_UTF8: number;
    SQLITE_DETERMINISTIC: number;
    SQLITE_INNOCUOUS: number;
    sqlite3_auto_extension(onOpen: (db: number) => number): number;
    sqlite3_js_aggregate_context(context: number, bytes: number): number;
    sqlite3_create_function_v2(...args: unknown[]): number;
    sqlite3_create_window_function(...args: unknown[]): number;
  };
}

export interface Aggregate<State> {
  start(): State;
  step(state: State, ...args: Value[]): State;
  /** Takes a row out again. With it, the aggregate is also a window function. */
  inverse?(state: State, ...args: Value[]): State;
  result(state: State): Value | boolean;
}

const ANY_NUMBER_OF_ARGUMENTS = -1;
const definitions: ((capi: Sqlite['capi'], db: number) => number)[] = [];

/** A `deterministic` function depends on its arguments alone, and may be used in indexes and constraints. */
export function defineFunction(
  name: string,
  call: (...args: Value[]) => Value | boolean,
  options: { deterministic?: boolean } = {},
): void {
  checkName(name, "A function's name");
  checkFunction(call, `The function ${name}`);
  const scalar: Callback = (_, ...args) => call(...args);
  definitions.push((capi, db) => {
    const flags = capi.SQLITE_UTF8 | (options.deterministic ? capi.SQLITE_DETERMINISTIC | capi.SQLITE_INNOCUOUS : 0);
    return capi.sqlite3_create_function_v2(db, name, ANY_NUMBER_OF_ARGUMENTS, flags, 0, scalar, 0, 0, 0);
  });
}

export function defineAggregate<State>(name: string, aggregate: Aggregate<State>): void {
  checkName(name, "An aggregate's name");
  checkObject(aggregate, `The aggregate ${name}`);
  for (const part of ['start', 'step', 'result'] as const) checkFunction(aggregate[part], `"${part}" of ${name}`);
  definitions.push((capi, db) => {
    const states = new Map<number, State>();
    const group = (context: number) => capi.sqlite3_js_aggregate_context(context, 4);
    const state = (context: number) =>
      states.has(group(context)) ? (states.get(group(context)) as State) : aggregate.start();
    const fold = (next: Aggregate<State>['step']): Callback => {
      return (context, ...args) => states.set(group(context), next.call(aggregate, state(context), ...args));
    };
    const value: Callback = (context) => aggregate.result(state(context));
    const final: Callback = (context) => {
      const last = state(context);
      states.delete(group(context));
      return aggregate.result(last);
    };
    const head = [db, name, ANY_NUMBER_OF_ARGUMENTS, capi.SQLITE_UTF8, 0];
    return aggregate.inverse
      ? capi.sqlite3_create_window_function(...head, fold(aggregate.step), final, value, fold(aggregate.inverse), 0)
      : capi.sqlite3_create_function_v2(...head, 0, fold(aggregate.step), final, 0);
  });
}

export function installFunctions({ capi }: Sqlite): void {
  capi.sqlite3_auto_extension((db) => definitions.reduce((code, define) => code || define(capi, db), 0));
}
