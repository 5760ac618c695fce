import { BatonError } from './errors.js';
import type { InMemory } from './in-memory.js';

/** Where `tab-baton/testing` puts its origin, for every copy of the package in the process. */
export const TESTING: unique symbol = Symbol.for('tab-baton.testing');

/** The origin that stands in for a browser's, in a test. */
export function inMemory(): InMemory | undefined {
  return (globalThis as { [TESTING]?: InMemory })[TESTING];
}

/** Whether this is a page, a worker or a test. Server runtimes have BroadcastChannel and even locks, but not IndexedDB. */
export function inBrowser(): boolean {
  return 'indexedDB' in globalThis || TESTING in globalThis;
}

/** What a call rejects with on a server. */
export function unavailable(): BatonError {
  return new BatonError(
    'STORAGE_UNAVAILABLE',
    'Tab Baton works only in a browser. On a server, make the call from an effect or an event handler. In a test, import "tab-baton/testing" first.',
  );
}

/** Lets `await using` close the handle. Where the symbol is missing, compilers use the registered one. */
export function disposable<T extends { close(): Promise<void> }>(handle: T): T & AsyncDisposable {
  const key = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');
  // Vue and Svelte put a reactive proxy around a plain object, which would also wrap all that the handle gives.
  Object.setPrototypeOf(handle, { [Symbol.toStringTag]: 'TabBatonHandle' });
  return Object.assign(handle, { [key]: () => handle.close() }) as unknown as T & AsyncDisposable;
}
