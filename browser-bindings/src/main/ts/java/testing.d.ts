import type { Collation, Definition } from '../functions.js';
import type * as index from './index.js';
import type * as outbox from './outbox.js';
import type * as sqlite from './sqlite.js';
import type * as sync from './sync.js';
import type * as upload from './upload.js';

export interface Host {
  now(): number;
  wallTime(): number;
  after(delay: number, task: () => void): () => void;
  microtask(task: () => void): void;
  nextTask(task: () => void): void;
}

export interface Origin extends Omit<typeof index, 'connect'> {
  openDatabase(name: string, options: object): sqlite.Database;
  remove: typeof sqlite.remove;
  openSync: typeof sync.open;
  openOutbox: typeof outbox.open;
  openUploads: typeof upload.open;
  crashOwner(database: string): void;
  end(): Promise<void>;
}

export function create(
  host: Host,
  load: () => Promise<unknown>,
  bridge: Uint8Array,
  definitions: Definition[],
  collations: Collation[],
): Origin;
