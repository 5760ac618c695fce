import { checkDuration, checkFunction, checkInteger, checkName, checkObject, checkWait, mustBe } from './checks.js';
import { disposable, inBrowser, inMemory, unavailable } from './environment.js';
import { misuse } from './errors.js';
import * as java from './java/sync.js';
import { callSite, placing } from './stacks.js';
import type { Unsubscribe, Wait } from './types.js';

export interface Snapshot<T> {
  /** Counts commits, from 1. */
  version: number;
  value: T;
  /** When it was committed, as Date.now() gives it. */
  syncedAt: number;
}

export interface Attempt<T> {
  current: Snapshot<T> | null;
  /** The same across retries and across tabs until an attempt commits. */
  idempotencyKey: string;
  /** Aborts if the run is cancelled or its lock is lost. */
  signal: AbortSignal;
}

/** An app's own IndexedDB database, whose stores are written in the same transaction as the version. */
export interface OwnStore<T, Fetched> {
  /** Gives the open database. It is asked before each read and write. */
  database(): IDBDatabase | Promise<IDBDatabase>;
  /** An object store with no key path, for the sync's own records. */
  versions: string;
  /** The object stores that `commit` writes. */
  stores: readonly string[];
  /** Makes its requests without awaiting anything, and returns what to keep as the snapshot's value. */
  commit(transaction: IDBTransaction, fetched: Fetched): T;
}

export interface SyncOptions<T, Fetched = T> {
  /** A snapshot younger than this many milliseconds needs no fetch. */
  maxAge: number;
  fetch(attempt: Attempt<T>): Promise<Fetched>;
  /** How many more times a run fetches after a failure. The default is 3. */
  retries?: number;
  store?: OwnStore<T, Fetched>;
}

export interface RunOptions extends Wait {
  ifBusy?: 'wait' | 'skip';
  /** Fetches even if the snapshot is fresh. */
  force?: boolean;
}

export type RunResult<T> = { status: 'updated' | 'fresh'; snapshot: Snapshot<T> } | { status: 'busy' };

export interface SyncState<T> {
  snapshot: Snapshot<T> | null;
  syncing: 'here' | 'elsewhere' | false;
  /** Why this tab's last run failed. A cancellation is not a failure. */
  error?: Error;
}

export interface Sync<T> extends AsyncDisposable {
  /** Waits for a tab that is already syncing, then checks freshness again. With `ifBusy: 'skip'` it answers 'busy' at once. */
  run(options?: RunOptions): Promise<RunResult<T>>;
  /** Reads IndexedDB. */
  read(): Promise<Snapshot<T> | null>;
  /** The last thing this tab saw, for rendering. The same object until something changes. */
  readonly state: SyncState<T>;
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

const IDLE: SyncState<never> = { snapshot: null, syncing: false };

/** A cache in IndexedDB that at most one tab at a time refreshes from a server. */
export function createSync<T>(name: string, options: SyncOptions<T> & { store?: undefined }): Sync<T>;
export function createSync<T, Fetched>(
  name: string,
  options: SyncOptions<T, Fetched> & { store: OwnStore<T, Fetched> },
): Sync<T>;
export function createSync<T, Fetched>(name: string, options: SyncOptions<T, Fetched>): Sync<T> {
  checkName(name);
  checkObject(options, 'The options');
  const { maxAge, retries = 3 } = options;
  checkDuration(maxAge, '"maxAge"');
  checkInteger(retries, '"retries"', 0);
  checkFunction(options.fetch, '"fetch"');
  const store = options.store && checkedStore(options.store);
  const fetch = (attempt: Attempt<T>) => options.fetch(attempt);
  const handle =
    inMemory()?.openSync<T>(name, maxAge, retries, fetch, store) ??
    (inBrowser() ? java.open<T>(name, maxAge, retries, fetch, store) : undefined);

  return disposable({
    async run(given?: RunOptions) {
      checkWait(given);
      const { ifBusy = 'wait', force = false } = given ?? {};
      if (ifBusy !== 'wait' && ifBusy !== 'skip') throw mustBe('"ifBusy"', "'wait' or 'skip'", ifBusy);
      if (!handle) throw unavailable();
      return placing(handle.run(given, ifBusy === 'skip', Boolean(force)), callSite());
    },
    read: () => handle?.read() ?? Promise.reject(unavailable()),
    get state() {
      return handle?.state() ?? IDLE;
    },
    subscribe(listener: () => void) {
      checkFunction(listener, 'The listener');
      return handle?.subscribe(listener) ?? (() => {});
    },
    close: async () => handle?.close(),
  });
}

function checkedStore<T, Fetched>(store: OwnStore<T, Fetched>) {
  checkFunction(store.database, '"store.database"');
  checkFunction(store.commit, '"store.commit"');
  checkName(store.versions, '"store.versions"');
  if (!Array.isArray(store.stores)) throw mustBe('"store.stores"', 'an array of object store names', store.stores);
  const scope = [store.versions, ...store.stores];
  return {
    scope,
    async database() {
      const database = await store.database();
      if (!(database instanceof IDBDatabase)) throw mustBe('What "store.database" gives', 'an IDBDatabase', database);
      const missing = scope.find((name) => !database.objectStoreNames.contains(name));
      if (missing !== undefined) {
        throw misuse(`Database "${database.name}" has no object store "${missing}". Create it in onupgradeneeded.`);
      }
      return database;
    },
    commit(transaction: IDBTransaction, fetched: Fetched) {
      const kept = store.commit(transaction, fetched);
      if (kept instanceof Promise) {
        throw misuse('"store.commit" must not be async, because a transaction does not wait. Await in "fetch".');
      }
      return kept;
    },
  };
}
