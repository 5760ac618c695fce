import { useMemo, useSyncExternalStore } from 'react';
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

/**
 * Renders what `read` gives of a pooled handle, which is opened after the first render and never on a server.
 *
 * A component that an Activity hides stops listening, and its effects later run again with what it rendered last. So it
 * renders once more when it stops, and `read` is told whether a change would reach it.
 */
export function usePooled<H extends Handle, T>(
  pool: Pool<H>,
  key: string,
  make: () => H,
  read: (handle: H, listening: boolean) => T,
  closed: T,
): T {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key decides which handle is wanted
  const store = useMemo(() => {
    let listening = false;
    return {
      subscribe(listener: () => void) {
        const [handle, release] = pool.take(key, make);
        const unsubscribe = handle.subscribe(listener);
        listening = true;
        listener();
        return () => {
          unsubscribe();
          release();
          listening = false;
          listener();
          // By then the handle has closed, if this was its last user.
          queueMicrotask(listener);
        };
      },
      current() {
        const handle = pool.peek(key);
        return handle ? read(handle, listening) : closed;
      },
    };
  }, [key]);
  return useSyncExternalStore(store.subscribe, store.current, () => closed);
}
