import type { CompiledQuery, DatabaseConnection, QueryResult } from 'kysely';
import { misuse } from './errors.js';
import { type HeldTransaction, holdSavepoint, holdTransaction } from './held-transaction.js';
import type { Queries } from './queries.js';
import type { Database } from './sqlite.js';

/** The rows that a live query has already, by the root node of the query that is run to decode them. */
export const suppliedRows: WeakMap<object, object[]> = new WeakMap();

/** Kysely gets one of these for each query or transaction, so no query strays into another's transaction. */
export class BatonConnection implements DatabaseConnection {
  readonly #db: Database | Queries;
  /** Outermost first. */
  readonly #open: HeldTransaction[] = [];
  #migrating = false;

  constructor(db: Database | Queries) {
    this.#db = db;
  }

  get queries(): Queries {
    return this.#open[0]?.queries ?? this.#db;
  }

  async executeQuery<Row>(query: CompiledQuery, options?: { signal?: AbortSignal }): Promise<QueryResult<Row>> {
    const supplied = suppliedRows.get(query.query);
    if (supplied) return { rows: supplied as Row[] };
    const { rows, columns, changes, lastInsertRowid } = await this.queries.run(query.sql, query.parameters, options);
    if (columns.length > 0 && changes === 0) return { rows: rows as Row[] };
    return { rows: rows as Row[], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) };
  }

  /** An open cursor would hold up every other tab, so the rows come in one piece. */
  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async begin(): Promise<void> {
    const on = this.queries;
    this.#open.push(await ('transaction' in on ? holdTransaction(on as Database) : holdSavepoint(on)));
  }

  /** A deadline here would lock a user with much data out for good. */
  async beginMigration(): Promise<void> {
    if (this.#open.length > 0 || !('transaction' in this.#db)) {
      throw misuse('Give the Migrator a Kysely, not a transaction, in which dropping a table would delete other rows.');
    }
    this.#open.push(await holdTransaction(this.#db, { rebuild: true, timeout: Number.POSITIVE_INFINITY }));
    this.#migrating = true;
  }

  /** If it fails, Kysely goes on to roll back, and that takes it off the list. */
  async commit(): Promise<void> {
    await this.#open.at(-1)?.commit();
    this.#open.pop();
  }

  async rollback(): Promise<void> {
    await this.#open.pop()?.rollback();
  }

  async endMigration(): Promise<void> {
    // After a refused beginMigration, the open transaction is the caller's own.
    if (this.#migrating) {
      this.#migrating = false;
      await this.#open.splice(0)[0]?.commit();
    }
  }
}
