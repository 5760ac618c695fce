// The origin that `tab-baton/testing` gives a Node process.
import { readFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import * as timers from 'node:timers';
import { URL } from 'node:url';
import type { Collation, Definition } from './functions.js';
import bridge from './java/bridge.js';
import { create, type Host, type Origin } from './java/testing.js';
import { startSqlite } from './load-sqlite.js';

export interface InMemory extends Origin {
  /** 'tab-baton/sqlite/worker' defines the app's SQL functions in these. */
  definitions: Definition[];
  collations: Collation[];
  /** Stands in for a page's events of unhandled rejections, and gives the function that stops listening. */
  hearRejections(listener: EventListenerObject): () => void;
}

const LONGEST_TIMER = 2 ** 31 - 1;

// Taken now, so that a test's fake timers do not stop the database.
const { setTimeout, clearTimeout, setImmediate } = timers;
const now = performance.now.bind(performance);

const host: Host = {
  now,
  wallTime: () => Date.now(),
  after(delay, task) {
    const timer = setTimeout(task, Math.min(Math.ceil(Math.max(delay, 0)), LONGEST_TIMER));
    return () => clearTimeout(timer);
  },
  microtask: (task) => void Promise.resolve().then(task),
  nextTask: setImmediate,
};

let compiled: WebAssembly.Module | undefined;

function load(): Promise<WebAssembly.Exports> {
  compiled ??= new WebAssembly.Module(readFileSync(new URL('./sqlite3.wasm', import.meta.url)));
  return startSqlite((imports) => WebAssembly.instantiate(compiled as WebAssembly.Module, imports));
}

function hearRejections(listener: EventListenerObject): () => void {
  const tell = (event: object) => listener.handleEvent(event as Event);
  const unhandled = (reason: unknown, promise: unknown) => tell({ type: 'unhandledrejection', reason, promise });
  const handled = (promise: unknown) => tell({ type: 'rejectionhandled', promise });
  process.on('unhandledRejection', unhandled);
  process.on('rejectionHandled', handled);
  return () => {
    process.off('unhandledRejection', unhandled);
    process.off('rejectionHandled', handled);
  };
}

/** An empty one. It keeps the SQL functions of the one that it replaces. */
export function newOrigin(last?: InMemory): InMemory {
  const { definitions = [], collations = [] } = last ?? {};
  return Object.assign(create(host, load, bridge, definitions, collations), {
    definitions,
    collations,
    hearRejections,
  });
}
