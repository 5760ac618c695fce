// No class here or in the session has a `#` field, which cannot be read through a proxy such as that of Vue's ref().
import { entityKind } from 'drizzle-orm';
import type { BatchItem, BatchResponse } from 'drizzle-orm/batch';
import { SQLiteProxyTransaction, SqliteRemoteDatabase } from 'drizzle-orm/sqlite-proxy';
import { checkDatabase } from './checks.js';
import { type Setup, setUp } from './drizzle-session.js';
import type { Config, DrizzleDatabase, DrizzleTransaction, NoSchema, Schema } from './drizzle-types.js';
import { misuse } from './errors.js';
import { holdSavepoint } from './held-transaction.js';
import type { Database, Queries } from './sqlite.js';

export { live } from './drizzle-live.js';
export { type DrizzleMigrations, migrate } from './drizzle-migrate.js';

type Work<S extends Schema, T> = (tx: BatonTransaction<S>) => Promise<T>;
type Parts = [kind: 'async', dialect: unknown, session: unknown, schema: unknown];

const TransactionBase: new <S extends Schema>(...parts: Parts) => DrizzleTransaction<S> =
  SQLiteProxyTransaction as never;
const DatabaseBase: new <S extends Schema>(...parts: Parts) => DrizzleDatabase<S> = SqliteRemoteDatabase as never;

export class BatonTransaction<S extends Schema> extends TransactionBase<S> {
  static readonly [entityKind]: string = 'BatonTransaction';
  private readonly queries: Queries;
  private readonly setup: Setup;
  private nesting = false;

  constructor(queries: Queries, setup: Setup) {
    super('async', setup.dialect, setup.sessionOn(queries), setup.schema);
    this.queries = queries;
    this.setup = setup;
  }

  /** A savepoint. Two side by side would roll back each other's work. */
  override async transaction<T>(work: Work<S, T>): Promise<T> {
    if (this.nesting) {
      throw misuse('This transaction has a nested one open. Await that first, or nest inside it with its own tx.');
    }
    this.nesting = true;
    try {
      const savepoint = await holdSavepoint(this.queries);
      try {
        const result = await work(new BatonTransaction(this.queries, this.setup));
        await savepoint.commit();
        return result;
      } catch (error) {
        await savepoint.rollback();
        throw error;
      }
    } finally {
      this.nesting = false;
    }
  }
}

export class BatonDatabase<S extends Schema = NoSchema> extends DatabaseBase<S> {
  static readonly [entityKind]: string = 'BatonDatabase';
  readonly $client: Database;
  private readonly setup: Setup;

  constructor(db: Database, setup: Setup) {
    super('async', setup.dialect, setup.sessionOn(db), setup.schema);
    this.$client = db;
    this.setup = setup;
  }

  /** It has the database to itself, whatever its `behavior`. */
  override transaction<T>(work: Work<S, T>, _config?: { behavior?: string | undefined }): Promise<T> {
    return this.$client.transaction((tx) => work(new BatonTransaction(tx, this.setup)));
  }

  /** All or nothing, in one call to the owner. */
  batch<T extends readonly [BatchItem<'sqlite'>, ...BatchItem<'sqlite'>[]]>(items: T): Promise<BatchResponse<T>> {
    return this.setup.sessionOn(this.$client).batch(items) as Promise<BatchResponse<T>>;
  }
}

/** `config` is that of the installed Drizzle: it has `schema` in 0.45, and `relations` in 1.0. */
export function drizzle<S extends Schema = NoSchema>(db: Database, config?: Config<S>): BatonDatabase<S>;
/** On a transaction that is open already, such as that of an outbox's `apply`. */
export function drizzle<S extends Schema = NoSchema>(tx: Queries, config?: Config<S>): BatonTransaction<S>;
export function drizzle<S extends Schema>(db: Database | Queries, config: Config<S> = {}): object {
  checkDatabase(db);
  if (!('transaction' in db)) return new BatonTransaction<S>(db, setUp(config));
  const orm = new BatonDatabase<S>(db, setUp(config));
  if (config.cache) orm.$cache = { invalidate: config.cache.onMutate.bind(config.cache) };
  return orm;
}
