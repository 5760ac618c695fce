import { checkObject, checkWait, mustBe } from './checks.js';
import { copyParams, type Params, type Value } from './parameters.js';
import { callSite, placing } from './stacks.js';
import type { Wait } from './types.js';

export interface RunResult<Row = Record<string, Value>> {
  changes: number;
  lastInsertRowid: number | bigint;
  columns: string[];
  rows: Row[];
}

export interface Statement {
  sql: string;
  params?: Params;
}

export interface RowOptions extends Wait {
  /** Gives no more than the first row. A read stops there. */
  first?: boolean;
}

export interface Queries {
  /** The database's. */
  readonly name: string;
  /** These three take one statement, which may read or write. */
  query<Row = Record<string, Value>>(sql: string, params?: Params, options?: RowOptions): Promise<Row[]>;
  values(sql: string, params?: Params, options?: RowOptions): Promise<Value[][]>;
  run(sql: string, params?: Params, options?: Wait): Promise<RunResult>;
  /** Several statements, all or nothing. */
  exec(script: string, options?: Wait): Promise<void>;
  /** With `rows: 'arrays'`, each row is an array, so that columns of the same name all come back. */
  batch(statements: readonly Statement[], options: Wait & { rows: 'arrays' }): Promise<RunResult<Value[]>[]>;
  batch(statements: readonly Statement[], options?: Wait): Promise<RunResult[]>;
}

type One = (sql: string, params: unknown, options?: Wait) => Promise<never>;

/** The key under which a database's handle has its Java side, for other entries. */
export const JAVA: unique symbol = Symbol();

export interface JavaQueries {
  name(): string;
  query: One;
  values: One;
  run: One;
  exec(script: string, options?: Wait): Promise<void>;
  batch(statements: unknown[], arrays: boolean, options?: Wait): Promise<never>;
}

export function checkSql(sql: unknown): string {
  if (typeof sql !== 'string') throw mustBe('The SQL', 'a string', sql);
  return sql;
}

function flatten(statements: readonly Statement[]): unknown[] {
  if (!Array.isArray(statements)) throw mustBe('A batch', 'an array of { sql, params }', statements);
  const flat: unknown[] = [];
  for (const statement of statements) {
    checkObject(statement, 'Each { sql, params } of a batch');
    flat.push(checkSql(statement.sql), copyParams(statement.params));
  }
  return flat;
}

/** Rejects for a bad argument, as an async function would, without that function's extra ticks. */
export function checked<T>(options: Wait | undefined, call: () => Promise<T>): Promise<T> {
  try {
    checkWait(options);
    return call();
  } catch (error) {
    return Promise.reject(error);
  }
}

/** The promise of each call passes through `track`. */
export function queries(java: JavaQueries, track = <T>(answer: Promise<T>) => answer): Queries {
  const call = <T>(callee: unknown, sql: unknown, options: Wait | undefined, make: () => Promise<T>) =>
    track(placing(checked(options, make), callSite(callee), sql));
  const one = (name: 'query' | 'values' | 'run'): One =>
    function statement(sql, params, options) {
      return call(statement, sql, options, () => java[name](checkSql(sql), copyParams(params as Params), options));
    };
  const exec = (script: string, options?: Wait): Promise<void> =>
    call(exec, script, options, () => java.exec(checkSql(script), options));
  const batch = (statements: readonly Statement[], options?: Wait & { rows?: 'arrays' }): Promise<never> =>
    call(batch, statements?.length === 1 && statements[0]?.sql, options, () =>
      java.batch(flatten(statements), options?.rows === 'arrays', options),
    );
  return { name: java.name(), query: one('query'), values: one('values'), run: one('run'), exec, batch };
}
