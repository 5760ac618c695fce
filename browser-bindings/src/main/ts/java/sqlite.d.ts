import type { JavaConnection } from '../connection.js';
import type { JavaQueries } from '../queries.js';
import type { Unsubscribe, Wait } from '../types.js';

export interface Database {
  connection(): JavaConnection;
  queries(): JavaQueries;
  transaction<T>(work: (tx: JavaQueries) => Promise<T>, rebuild: boolean, options?: Wait): Promise<T>;
  watch(sql: string, params: unknown, listener: unknown, onError: (error: Error) => void): Unsubscribe;
  exportFile(options?: Wait): Promise<Blob>;
  importFile(file: Blob, options?: Wait): Promise<void>;
  importStream(next: () => Promise<Uint8Array>, options?: Wait): Promise<void>;
  importPool(folder: string, path: string, options?: Wait): Promise<void>;
}

export function open(name: string, options: object, startBroker: () => SharedWorker): Database;
export function remove(name: string, options?: Wait): Promise<void>;
