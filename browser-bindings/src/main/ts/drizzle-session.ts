// Binds Drizzle's proxy driver to the database or to one transaction. Drizzle 0.45 and 1.0 give that driver the same
// names and different arguments. A bundler refuses an import that is missing, so only what both have is imported.
import { entityKind, is, type Query, type TablesRelationalConfig } from 'drizzle-orm';
import { SQLiteRaw } from 'drizzle-orm/sqlite-core/query-builders/raw';
import { drizzle as proxy, type RemoteCallback, SQLiteRemoteSession } from 'drizzle-orm/sqlite-proxy';
import { codecs, mendBlobColumns } from './drizzle-columns.js';
import { misuse } from './errors.js';
import type { Queries, RunResult, Value } from './sqlite.js';

type Method = Parameters<RemoteCallback>[2];
type Session = SQLiteRemoteSession<Record<string, unknown>, TablesRelationalConfig>;

/** What a database shares with its transactions. */
export interface Setup {
  dialect: unknown;
  schema: unknown;
  sessionOn(queries: Queries): { batch(items: readonly unknown[]): Promise<unknown[]> };
}

/** What Drizzle's types hide of a session. 0.45 has `schema`, and 1.0 `relations`. */
interface Made {
  dialect: never;
  logger: unknown;
  schema: never;
  relations?: object;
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

/** The session of 0.45, which does not tell its driver what shape of row it wants. */
class BatonSession extends SQLiteRemoteSession<Record<string, unknown>, TablesRelationalConfig> {
  static override readonly [entityKind]: string = 'BatonSession';
  private readonly queries: Queries;
  private readonly raw: Session;

  constructor(queries: Queries, { dialect, schema }: Made, options: object) {
    super(client(queries, false), dialect, schema, undefined, options);
    this.queries = queries;
    this.raw = new SQLiteRemoteSession(client(queries, true), dialect, schema, undefined, options);
  }

  override prepareQuery(...args: Parameters<Session['prepareQuery']>): never {
    const [, fields, , , mapper] = args;
    return (fields || mapper ? super.prepareQuery(...args) : this.raw.prepareQuery(...args)) as never;
  }

  override async batch(items: readonly unknown[]): Promise<unknown[]> {
    const prepared = items.map((item) => (item as Batchable)._prepare());
    const results = await this.queries.batch(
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

type RowMode = 'array' | 'object' | undefined;

/** The driver of 1.0. */
function executors(queries: Queries) {
  const read = (mode: RowMode) => (mode === 'array' ? 'values' : 'query');
  return {
    run: (sql: string, params: Value[]) => queries.run(sql, params),
    all: (sql: string, params: Value[], mode: RowMode) => queries[read(mode)](sql, params),
    get: async (sql: string, params: Value[], mode: RowMode) =>
      (await queries[read(mode)](sql, params, { first: true }))[0],
    async batch(items: (Query & { method: Method; rowMode: RowMode })[]) {
      const results = await queries.batch(items, { rows: 'arrays' });
      return items.map(({ method, rowMode }, i) => {
        const result = results[i] as RunResult<Value[]>;
        if (method === 'run') return named(result);
        const { rows } = rowMode === 'array' ? result : named(result);
        return method === 'get' ? rows[0] : rows;
      });
    },
  };
}

/** Lets Drizzle read its own configuration, and keeps what it made of it. */
export function setUp(config: object): Setup {
  const whole = { ...config, codecs: (config as { codecs?: object }).codecs ?? codecs() };
  // 0.45 looks for `casing` in the third argument, and for the rest in the second.
  const { session: made } = proxy(undefined as never, whole as never, whole as never) as unknown as { session: Made };
  const { dialect, schema, relations } = made;
  const options = { ...config, logger: made.logger };
  if (!relations) {
    mendBlobColumns();
    return { dialect, schema, sessionOn: (queries) => new BatonSession(queries, made, options) };
  }
  // Up to rc.4, the driver was a callback with a second one for batches.
  if (proxy.length > 2)
    throw misuse('This preview of Drizzle 1.0 is too old. Install drizzle-orm 1.0.0-rc.5 or later.');
  const Session = SQLiteRemoteSession as unknown as new (...parts: unknown[]) => ReturnType<Setup['sessionOn']>;
  return {
    dialect,
    schema: relations,
    sessionOn: (queries) => new Session(executors(queries), dialect, relations, options),
  };
}
