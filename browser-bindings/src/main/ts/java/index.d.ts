import type { ServiceOptions } from '../connect.js';
import type { JavaConnection } from '../connection.js';
import type { Term } from '../elect.js';
import type { Capabilities, Inspection } from '../inspect.js';
import type { Attempt, LockOptions, Work } from '../locks.js';
import type { Thrown } from '../thrown.js';
import type { Unsubscribe, Wait } from '../types.js';

export function withLock<T>(name: string, work: Work<T>, options?: LockOptions): Promise<T>;
export function tryLock<T>(name: string, work: Work<T>, options?: LockOptions): Promise<Attempt<T>>;
export function foreground<T>(name: string, work: Work<T>, options?: Wait): Promise<T>;
export function background(name: string, more: () => boolean, step: Work<void>, options?: Wait): Promise<void>;
export function once(name: string, work: Work<void>, options?: Wait): Promise<'ran' | 'already-done'>;
export function elect(
  name: string,
  lead: (term: Term) => void | Promise<void>,
): {
  isLeader(): boolean;
  isClosed(): boolean;
  subscribe(listener: () => void): Unsubscribe;
  resign(): void;
  close(): Promise<void>;
};
export function capabilities(): Promise<Capabilities>;
export function inspect(): Promise<Inspection>;
export function wipe(options?: Wait): Promise<void>;
export function connect(
  name: string,
  options: ServiceOptions,
  revive: (thrown: Thrown) => unknown,
  startBroker: () => SharedWorker,
): {
  connection(): JavaConnection;
  call(method: string, args: unknown[], options?: Wait): Promise<unknown>;
  on(event: string, listener: (payload: never) => void): Unsubscribe;
};
