import type { RunResult, Snapshot, SyncState } from '../sync.js';
import type { Unsubscribe, Wait } from '../types.js';

export interface SyncHandle<T> {
  run(options: Wait | undefined, skipIfBusy: boolean, force: boolean): Promise<RunResult<T>>;
  read(): Promise<Snapshot<T> | null>;
  state(): SyncState<T>;
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

export function open<T>(
  name: string,
  maxAge: number,
  retries: number,
  fetch: (attempt: never) => unknown,
  store:
    | { database(): Promise<IDBDatabase>; scope: string[]; commit(tx: IDBTransaction, fetched: never): T }
    | undefined,
): SyncHandle<T>;
