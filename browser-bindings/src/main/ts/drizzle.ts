import {
  createTableRelationsHelpers,
  DefaultLogger,
  type DrizzleConfig,
  type ExtractTablesWithRelations,
  entityKind,
  extractTablesRelationalConfig,
} from 'drizzle-orm';
import type { BatchItem, BatchResponse } from 'drizzle-orm/batch';
import { BaseSQLiteDatabase, SQLiteAsyncDialect, SQLiteTransaction } from 'drizzle-orm/sqlite-core';
import { checkDatabase } from './checks.js';
import { BatonSession, type Setup } from './drizzle-session.js';
import { misuse } from './errors.js';
import { holdSavepoint } from './held-transaction.js';
import type { Database, Queries, RunResult } from './sqlite.js';

export { type DrizzleMigrations, migrate } from './drizzle-migrate.js';

type Schema = Record<string, unknown>;
type Work<S extends Schema, T> = (tx: BatonTransaction<S>) => Promise<T>;

export class BatonTransaction<S extends Schema> extends SQLiteTransaction<
  'async',
  RunResult,
  S,
  ExtractTablesWithRelations<S>
> {
  static override readonly [entityKind]: string = 'BatonTransaction';
  readonly #queries: Queries;
  readonly #setup: Setup;
  #nesting = false;

  constructor(queries: Queries, setup: Setup) {
    super('async', setup.dialect, new BatonSession(queries, setup) as never, setup.schema as never);
    this.#queries = queries;
    this.#setup = setup;
  }

  /** A savepoint. Two side by side would roll back each other's work. */
  override async transaction<T>(work: Work<S, T>): Promise<T> {
    if (this.#nesting) {
      throw misuse('This transaction has a nested one open. Await that first, or nest inside it with its own tx.');
    }
    this.#nesting = true;
    try {
      const savepoint = await holdSavepoint(this.#queries);
      try {
        const result = await work(new BatonTransaction(this.#queries, this.#setup));
        await savepoint.commit();
        return result;
      } catch (error) {
        await savepoint.rollback();
        throw error;
      }
    } finally {
      this.#nesting = false;
    }
  }
}

export class BatonDatabase<S extends Schema = Record<string, never>> extends BaseSQLiteDatabase<'async', RunResult, S> {
  static override readonly [entityKind]: string = 'BatonDatabase';
  readonly $client: Database;
  readonly #session: BatonSession;
  readonly #setup: Setup;

  constructor(db: Database, setup: Setup) {
    const session = new BatonSession(db, setup);
    super('async', setup.dialect, session as never, setup.schema as never);
    this.$client = db;
    this.#session = session;
    this.#setup = setup;
    if (setup.cache) this.$cache = { invalidate: setup.cache.onMutate.bind(setup.cache) };
  }

  /** It has the database to itself, whatever its `behavior`. */
  override transaction<T>(work: Work<S, T>, _config?: { behavior?: string }): Promise<T> {
    return this.$client.transaction((tx) => work(new BatonTransaction(tx, this.#setup)));
  }

  /** All or nothing, in one call to the owner. */
  batch<T extends readonly [BatchItem<'sqlite'>, ...BatchItem<'sqlite'>[]]>(items: T): Promise<BatchResponse<T>> {
    return this.#session.batch(items) as Promise<BatchResponse<T>>;
  }
}

export function drizzle<S extends Schema = Record<string, never>>(
  db: Database,
  { casing, logger, cache, schema }: DrizzleConfig<S> = {},
): BatonDatabase<S> {
  checkDatabase(db);
  const relational = schema && extractTablesRelationalConfig(schema, createTableRelationsHelpers);
  return new BatonDatabase(db, {
    dialect: new SQLiteAsyncDialect({ casing }),
    schema: relational && { fullSchema: schema, schema: relational.tables, tableNamesMap: relational.tableNamesMap },
    logger: logger === true ? new DefaultLogger() : logger || undefined,
    cache,
  });
}
