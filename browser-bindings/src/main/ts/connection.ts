import { checkDuration, checkFunction, checkObject } from './checks.js';
import { disposable, unavailable } from './environment.js';
import type { Unsubscribe } from './types.js';

export type Status = 'connecting' | 'owner' | 'follower' | 'outdated' | 'failed' | 'closed';

export interface Connection extends AsyncDisposable {
  readonly status: Status;
  /** Why the status is 'failed' or 'outdated'. */
  readonly error?: Error;
  /**
   * Resolves once an owner has answered and migrations have run. Awaiting it is optional. If no owner answers in time
   * it rejects, and should one answer later, this is a new promise.
   */
  readonly ready: Promise<void>;
  /** Called when the status changes. */
  subscribe(listener: () => void): Unsubscribe;
  /** Refuses new calls, lets those already made finish, and passes the baton on. */
  close(): Promise<void>;
}

export interface JavaConnection {
  status(): Status;
  error(): Error | undefined;
  ready(): Promise<void>;
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

export const refuse = (): Promise<never> => Promise.reject(unavailable());
export const ignore = (): Unsubscribe => () => {};

/** It stays 'connecting', as in a page's first render. */
export const onServer: JavaConnection = {
  status: () => 'connecting',
  error: () => undefined,
  ready: refuse,
  subscribe: ignore,
  async close() {},
};

export function checkConnectionOptions(options: { worker?: unknown; timeout?: unknown }): void {
  checkObject(options, 'The options');
  if (options.worker !== undefined) checkFunction(options.worker, '"worker"');
  if (options.timeout !== undefined) checkDuration(options.timeout, '"timeout"');
}

/** Makes `methods` a connection. */
export function connection<T extends object>(java: JavaConnection, methods: T): T & Connection {
  let rejected = false;
  function ask(): Promise<void> {
    rejected = false;
    const asked = java.ready();
    // Every call gets the same error, so ignoring this one is no fault.
    asked.catch(() => {
      rejected = true;
    });
    return asked;
  }
  let ready = ask();
  const handle = {
    close: () => java.close(),
    ...methods,
    get ready() {
      if (rejected && ['owner', 'follower'].includes(java.status())) ready = ask();
      return ready;
    },
    get status() {
      return java.status();
    },
    get error() {
      return java.error();
    },
    subscribe(listener: () => void) {
      checkFunction(listener, 'The listener');
      return java.subscribe(listener);
    },
  };
  return disposable(handle) as T & Connection;
}
