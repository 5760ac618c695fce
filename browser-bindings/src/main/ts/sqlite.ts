import { type ExportOptions, exportFrom, type ImportOptions, type ImportSource, importInto } from './backups.js';
import { checkFunction, checkName, mustBe } from './checks.js';
import { type Connection, connection, onServer, refuse } from './connection.js';
import { type DatabaseOptions, readOptions } from './database-options.js';
import { inBrowser, inMemory, unavailable } from './environment.js';
import type { BatonError } from './errors.js';
import * as java from './java/sqlite.js';
import type { LiveQuery } from './live-query.js';
import { copyParams, type Params, type Value } from './parameters.js';
import { checked, checkSql, JAVA, type Queries, queries } from './queries.js';
import { callSite, place, placing, traced } from './stacks.js';
import { startBroker } from './start-broker.js';
import { runWork } from './transaction-work.js';
import type { Unsubscribe, Wait } from './types.js';

export type { ExportOptions, ImportOptions } from './backups.js';
export type { Connection, Status } from './connection.js';
export type { DatabaseOptions, Migration, StatementEvent } from './database-options.js';
export { BatonError } from './errors.js';
export type { LiveQuery } from './live-query.js';
export type { Params, Value } from './parameters.js';
export type { Queries, RowOptions, RunResult, Statement } from './queries.js';
export { persistStorage, type StorageUsage, storageUsage } from './storage.js';

export interface TransactionOptions extends Wait {
  /** For schema changes: foreign keys are off as in a migration, and are checked before the commit. */
  rebuild?: boolean;
}

type Listener<Row> = (rows: Row[]) => void;
type OnError = (error: Error) => void;

export interface Database extends Queries, Connection {
  /** Where it is kept. This is known once it is ready. */
  readonly storage?: 'opfs' | 'indexeddb';
  /** Commits when `work` resolves, and rolls back when it rejects. Inside it, use `tx` and not the database. */
  transaction<T>(work: (tx: Queries) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /**
   * Calls `listener` with the rows now, and again when a commit in any tab changes them. Results never go backwards, and
   * a row that did not change is the same object as last time.
   */
  watch<Result>(query: LiveQuery<Result>, listener: (result: Result) => void, onError?: OnError): Unsubscribe;
  watch<Row = Record<string, Value>>(
    sql: string,
    params: Params,
    listener: Listener<Row>,
    onError?: OnError,
  ): Unsubscribe;
  watch<Row = Record<string, Value>>(sql: string, listener: Listener<Row>, onError?: OnError): Unsubscribe;
  /** A consistent, ordinary SQLite file. */
  export(options?: ExportOptions): Promise<Blob>;
  /** Replaces the whole database, all or nothing. */
  import(file: ImportSource, options?: ImportOptions): Promise<void>;
  /** The same, from the database of this name in an `opfs-sahpool` pool, which is left untouched. */
  importSahPool(file: string, options?: Wait & { directory?: string }): Promise<void>;
}

const serverDatabase: java.Database = {
  connection: () => onServer,
  queries: () => ({ name: () => '', query: refuse, values: refuse, run: refuse, exec: refuse, batch: refuse }),
  token: () => ({}),
  storage: () => null,
  transaction: refuse,
  watch(_sql, _params, _arrays, _listener, onError) {
    let stopped = false;
    queueMicrotask(() => stopped || onError(unavailable()));
    return () => {
      stopped = true;
    };
  },
  exportFile: refuse,
  importFile: refuse,
  importStream: refuse,
  importPool: refuse,
};

/** Needs no option: the package brings its worker and finds the wasm. */
export function openDatabase(name: string, options: DatabaseOptions = {}): Database {
  checkName(name, "A database's name");
  const read = readOptions(options);
  const db =
    inMemory()?.openDatabase(name, read) ?? (inBrowser() ? java.open(name, read, startBroker) : serverDatabase);
  const life = db.connection();
  let closedHere = false;
  const close = () => {
    closedHere = true;
    return life.close();
  };
  /** A watch with no `onError`. A server must not crash for it, and closing the handle is no surprise. */
  const report = (error: Error) => (inBrowser() ? closedHere || reportError(error) : console.warn(error.message));
  function watch(query: string | LiveQuery<unknown>, ...rest: unknown[]): Unsubscribe {
    const [params, listener, onError = report] = typeof rest[0] === 'function' ? [null, ...rest] : rest;
    checkFunction(listener, 'The listener');
    checkFunction(onError, '"onError"');
    const site = callSite(watch);
    const start = (sql: string, given: unknown, arrays: boolean, onRows: unknown, fail: OnError) =>
      db.watch(checkSql(sql), copyParams(given as Params), arrays, onRows, (error) => {
        if ((error as BatonError).applied) place(error, sql, site);
        fail(error);
      });
    const live = query as Partial<LiveQuery<unknown>> | undefined;
    if (typeof query === 'object' && !live?.follow)
      throw mustBe('What is watched', "SQL, or live() of an ORM's query", query);
    return live?.follow
      ? live.follow(start, listener as () => void, onError as OnError)
      : start(query as string, params, false, listener, onError as OnError);
  }
  const handle = connection(life, {
    close,
    ...queries(db.queries()),
    name,
    [JAVA]: db.token(),
    watch,
    transaction: traced(<T>(work: (tx: Queries) => Promise<T>, wait?: TransactionOptions) =>
      checked(wait, () => {
        checkFunction(work, "A transaction's work");
        return db.transaction((tx) => runWork(tx, work), wait?.rebuild === true, wait);
      }),
    ),
    export: traced((wait?: ExportOptions) => checked(wait, () => exportFrom(db, wait))),
    import: traced((file: ImportSource, wait?: ImportOptions) => checked(wait, () => importInto(db, file, wait))),
    importSahPool: traced((file: string, wait?: Wait & { directory?: string }) =>
      checked(wait, () => {
        const directory = wait?.directory ?? '.opfs-sahpool';
        checkName(file, "The pool's file name");
        checkName(directory, '"directory"');
        return db.importPool(directory.split('/').filter(Boolean).join('/'), file, wait);
      }),
    ),
  });
  return Object.defineProperty(handle, 'storage', { get: () => db.storage() ?? undefined });
}

/** Waits for calls in progress; every tab's connection then becomes 'closed'. */
export function deleteDatabase(name: string, options?: Wait): Promise<void> {
  const deleted = checked(options, () => {
    checkName(name, "A database's name");
    return inMemory()?.remove(name, options) ?? (inBrowser() ? java.remove(name, options) : refuse());
  });
  return placing(deleted, callSite(deleteDatabase));
}
