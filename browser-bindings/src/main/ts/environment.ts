import { BatonError } from './errors.js';

/** Whether this is a page or a worker. Server runtimes have BroadcastChannel and even locks, but not IndexedDB. */
export function inBrowser(): boolean {
  return 'indexedDB' in globalThis;
}

/** What a call rejects with on a server. */
export function unavailable(): BatonError {
  return new BatonError(
    'STORAGE_UNAVAILABLE',
    'Tab Baton works only in a browser. On a server, make the call from an effect or an event handler.',
  );
}

/** Lets `await using` close the handle. Where the symbol is missing, compilers use the registered one. */
export function disposable<T extends { close(): Promise<void> }>(handle: T): T & AsyncDisposable {
  const key = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');
  return Object.assign(handle, { [key]: () => handle.close() }) as unknown as T & AsyncDisposable;
}
