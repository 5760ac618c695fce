import { useCallback, useSyncExternalStore } from 'react';
import type { Unsubscribe } from './types.js';

export interface Handle {
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

/** Handles by key, each open while any component uses it, so that components in one tab do not compete. */
export class Pool<H extends Handle> {
  readonly #open = new Map<string, { handle: H; users: number }>();

  peek(key: string): H | undefined {
    return this.#open.get(key)?.handle;
  }

  take(key: string, make: () => H): [handle: H, release: () => void] {
    const shared = this.#open.get(key) ?? { handle: make(), users: 0 };
    this.#open.set(key, shared);
    shared.users++;
    // A microtask later, because StrictMode unmounts and mounts again in one go.
    const release = () =>
      queueMicrotask(() => {
        if (--shared.users === 0) {
          this.#open.delete(key);
          void shared.handle.close();
        }
      });
    return [shared.handle, release];
  }
}

/** Renders what `read` gives of a pooled handle, which is opened after the first render and never on a server. */
export function usePooled<H extends Handle, T>(
  pool: Pool<H>,
  key: string,
  make: () => H,
  read: (handle: H) => T,
  closed: T,
): T {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key decides which handle is wanted
  const subscribe = useCallback(
    (listener: () => void) => {
      const [handle, release] = pool.take(key, make);
      const unsubscribe = handle.subscribe(listener);
      return () => {
        unsubscribe();
        release();
      };
    },
    [key],
  );
  const current = () => {
    const handle = pool.peek(key);
    return handle ? read(handle) : closed;
  };
  return useSyncExternalStore(subscribe, current, () => closed);
}
