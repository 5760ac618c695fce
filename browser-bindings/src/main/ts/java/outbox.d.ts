import type { Entry, OutboxState } from '../outbox.js';
import type { JavaQueries } from '../queries.js';
import type { Unsubscribe, Wait } from '../types.js';

export interface OutboxHandle<Mutation> {
  add(database: string, write: (sql: string, params: object) => Promise<unknown>, json: string): Promise<string>;
  sync(options?: Wait): Promise<void>;
  retry(key: string): Promise<void>;
  discard(key: string, undo: (tx: JavaQueries, mutation: Mutation) => unknown): Promise<void>;
  state(): OutboxState<Mutation>;
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

export interface Calls<Mutation> {
  push(entry: Entry<Mutation>, signal: AbortSignal): Promise<unknown>;
  fetch?(
    cursor: string | null,
    signal: AbortSignal,
  ): Promise<{ cursor: string; more: boolean; apply(tx: JavaQueries): Promise<unknown> }>;
  timeout?: number;
}

export function open<Mutation>(database: object, name: string, calls: Calls<Mutation>): OutboxHandle<Mutation>;
