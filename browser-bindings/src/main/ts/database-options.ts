import { checkDuration, checkFunction, checkKeys, checkObject, mustBe } from './checks.js';
import { checkConnectionOptions } from './connection.js';
import type { JavaQueries, Queries } from './queries.js';
import { placing } from './stacks.js';
import { runWork } from './transaction-work.js';
import { trusting } from './trusted-types.js';

export type Migration = string | ((tx: Queries) => Promise<void>);

/** What one call cost. */
export interface StatementEvent {
  /** Without its parameters. */
  sql: string;
  /** For other calls, for an owner, on the way and for the disk's flush. */
  waitedMs: number;
  /** In SQLite. */
  ranMs: number;
  /** How many it gave. */
  rows: number;
  error?: Error;
}

export interface DatabaseOptions {
  /** Entry n takes the schema to version n + 1. Each runs once, all or nothing. Without them, any version will do. */
  migrations?: readonly Migration[];
  /** Applied each time an owner opens the database. */
  pragmas?: Record<string, string | number>;
  /** The default is 'opfs'. 'auto' makes a new database in IndexedDB where OPFS cannot be used, as in a private window. */
  storage?: 'opfs' | 'indexeddb' | 'auto';
  timeout?: number;
  /** How long this tab's transactions may sit idle while other calls wait. The default is 5 s. */
  idleLimit?: number;
  /** Called in this tab as each of this connection's calls settles. */
  onStatement?(event: StatementEvent): void;
  /** For bundlers that need help: a worker that imports 'tab-baton/sqlite/worker', and where sqlite3.wasm is. */
  worker?: () => Worker;
  wasmUrl?: string | URL;
}

const STORAGES = ['opfs', 'indexeddb', 'auto'];

/** Bundlers find the script only if its address is written out like this. */
function startWorker(): Worker {
  return new Worker(new URL('./sqlite-worker.js', import.meta.url), { type: 'module' });
}

function startIndexedDbWorker(): Worker {
  return new Worker(new URL('./sqlite-indexeddb-worker.js', import.meta.url), { type: 'module' });
}

function migration(step: Migration, index: number): (tx: JavaQueries) => Promise<void> {
  if (typeof step === 'string') return (tx) => placing(tx.exec(step), undefined, step);
  if (typeof step === 'function') return (tx) => runWork(tx, step);
  throw mustBe(`Migration ${index}`, 'a string of SQL or a function', step);
}

function pragma([name, value]: [string, unknown]): [string, string] {
  if (typeof value === 'string' || typeof value === 'number') return [name, String(value)];
  throw mustBe(`The pragma ${name}`, 'a string or a number', value);
}

/** The options, checked and in the form that Java reads. */
export function readOptions(options: DatabaseOptions): object {
  checkConnectionOptions(options);
  checkKeys(options, ['migrations', 'pragmas', 'storage', 'timeout', 'idleLimit', 'onStatement', 'worker', 'wasmUrl']);
  const { migrations, pragmas = {}, timeout, idleLimit, onStatement, storage = 'opfs', wasmUrl } = options;
  const { worker = storage === 'opfs' ? startWorker : startIndexedDbWorker } = options;
  if (!STORAGES.includes(storage)) throw mustBe('"storage"', STORAGES.join(' or '), storage);
  if (migrations !== undefined && !Array.isArray(migrations)) throw mustBe('"migrations"', 'an array', migrations);
  if (idleLimit !== undefined) checkDuration(idleLimit, '"idleLimit"');
  if (onStatement !== undefined) checkFunction(onStatement, '"onStatement"');
  checkObject(pragmas, '"pragmas"');
  return {
    migrations: migrations && Array.from(migrations, migration),
    pragmas: Object.fromEntries(Object.entries(pragmas).map(pragma)),
    timeout,
    storage,
    idleLimit,
    onStatement,
    worker: () => trusting('Worker', worker),
    wasmUrl: wasmUrl && globalThis.location && new URL(wasmUrl, globalThis.document?.baseURI ?? location.href).href,
  };
}
