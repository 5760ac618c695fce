import { entityKind, is, type Query, type RelationalSchemaConfig, type TablesRelationalConfig } from 'drizzle-orm';
import type { SQLiteAsyncDialect } from 'drizzle-orm/sqlite-core';
import { SQLiteRaw } from 'drizzle-orm/sqlite-core/query-builders/raw';
import { type RemoteCallback, SQLiteRemoteSession, type SQLiteRemoteSessionOptions } from 'drizzle-orm/sqlite-proxy';
import type { Queries, RunResult, Value } from './sqlite.js';

type Method = Parameters<RemoteCallback>[2];
type Session = SQLiteRemoteSession<Record<string, unknown>, TablesRelationalConfig>;

/** What a database shares with its transactions. */
export interface Setup extends SQLiteRemoteSessionOptions {
  dialect: SQLiteAsyncDialect;
  schema: RelationalSchemaConfig<TablesRelationalConfig> | undefined;
}

/** The part of a batch's item that Drizzle's types hide. */
interface Batchable {
  _prepare(): { getQuery(): Query & { method: Method }; mapResult(result: unknown, inBatch: true): unknown };
}

/** Drizzle maps the rows of a query that it built from arrays. Those of raw SQL go to the user, as objects. */
function client(queries: Queries, raw: boolean): RemoteCallback {
  return async (sql, params, method) => {
    if (method === 'run') return queries.run(sql, params);
    const options = method === 'get' ? { first: true } : undefined;
    const rows = await queries[raw && method !== 'values' ? 'query' : 'values'](sql, params, options);
    return { rows: method === 'get' ? (rows[0] as unknown[]) : rows };
  };
}

function named(result: RunResult<Value[]>): RunResult {
  const rows = result.rows.map((row) => Object.fromEntries(result.columns.map((name, i) => [name, row[i] as Value])));
  return { ...result, rows };
}

/** Drizzle's proxy session, bound either to the database or to one transaction. */
export class BatonSession extends SQLiteRemoteSession<Record<string, unknown>, TablesRelationalConfig> {
  static override readonly [entityKind]: string = 'BatonSession';
  readonly #queries: Queries;
  readonly #raw: Session;

  constructor(queries: Queries, setup: Setup) {
    super(client(queries, false), setup.dialect, setup.schema, undefined, setup);
    this.#queries = queries;
    this.#raw = new SQLiteRemoteSession(client(queries, true), setup.dialect, setup.schema, undefined, setup);
  }

  override prepareQuery(...args: Parameters<Session['prepareQuery']>): never {
    const [, fields, , , mapper] = args;
    return (fields || mapper ? super.prepareQuery(...args) : this.#raw.prepareQuery(...args)) as never;
  }

  override async batch(items: readonly unknown[]): Promise<unknown[]> {
    const prepared = items.map((item) => (item as Batchable)._prepare());
    const results = await this.#queries.batch(
      prepared.map((each) => each.getQuery()),
      { rows: 'arrays' },
    );
    return prepared.map((each, i) => {
      const result = results[i] as RunResult<Value[]>;
      const { method } = each.getQuery();
      if (method === 'run') return named(result);
      if (is(each, SQLiteRaw)) return each.mapResult(method === 'values' ? result : named(result), true);
      return each.mapResult({ rows: method === 'get' ? result.rows[0] : result.rows }, true);
    });
  }
}
