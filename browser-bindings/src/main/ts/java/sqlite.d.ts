import type { JavaBackups } from '../backups.js';
import type { JavaConnection } from '../connection.js';
import type { JavaQueries } from '../queries.js';
import type { Unsubscribe, Wait } from '../types.js';

export interface Database extends JavaBackups {
  connection(): JavaConnection;
  queries(): JavaQueries;
  token(): object;
  storage(): 'opfs' | 'indexeddb' | null;
  transaction<T>(work: (tx: JavaQueries) => Promise<T>, rebuild: boolean, options?: Wait): Promise<T>;
  watch(sql: string, params: unknown, arrays: boolean, listener: unknown, onError: (error: Error) => void): Unsubscribe;
  importPool(folder: string, path: string, options?: Wait): Promise<void>;
}

export function open(name: string, options: object, startBroker: () => SharedWorker): Database;
export function remove(name: string, options?: Wait): Promise<void>;
