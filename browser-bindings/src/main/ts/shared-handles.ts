// What components listen to, whatever their framework. Those of one tab share each election and each list of uploads.
import type { Connection, Status } from './connection.js';
import { type Election, elect } from './elect.js';
import { misuse } from './errors.js';
import type { OutboxState } from './outbox.js';
import type { SyncState } from './sync.js';
import type { Unsubscribe } from './types.js';
import { createUploads, type Upload, type UploadOptions, type Uploads } from './upload.js';

interface Handle {
  readonly isClosed: boolean;
  subscribe(listener: () => void): Unsubscribe;
  close(): Promise<void>;
}

/** One component's view of a handle. */
export interface Shared<T> {
  /** Calls `listener` at once, and at each change. */
  subscribe(listener: () => void): Unsubscribe;
  current(): T;
}

function viewOf<T>(handle: Pick<Handle, 'subscribe'> | null | undefined, current: () => T): Shared<T> {
  return {
    current,
    subscribe(listener) {
      listener();
      return handle?.subscribe(listener) ?? (() => {});
    },
  };
}

export function statusOf(connection: Pick<Connection, 'status' | 'subscribe'> | null | undefined): Shared<Status> {
  return viewOf(connection, () => connection?.status ?? 'closed');
}

export const NOT_SYNCED: SyncState<never> = { snapshot: null, syncing: false };

export const EMPTY_OUTBOX: OutboxState<never> = { pending: 0, failed: [], syncing: false };

/** Of a sync or an outbox. */
export function stateOf<T>(handle: Pick<Handle, 'subscribe'> & { readonly state: T }): Shared<T> {
  return viewOf(handle, () => handle.state);
}

type Pool<H> = Map<string, { handle: H; users: number }>;

/** The handle is open while any component listens. `read` is told whether a change would reach the component. */
function share<H extends Handle, T>(
  pool: Pool<H>,
  key: string,
  make: () => H,
  read: (handle: H | undefined, listening: boolean) => T,
): Shared<T> {
  let listening = false;
  return {
    subscribe(listener) {
      const pooled = pool.get(key);
      const shared = pooled && !pooled.handle.isClosed ? pooled : { handle: make(), users: 0 };
      pool.set(key, shared);
      shared.users++;
      const unsubscribe = shared.handle.subscribe(listener);
      listening = true;
      listener();
      return () => {
        unsubscribe();
        listening = false;
        // A microtask later, because React's StrictMode unmounts and mounts again in one go.
        queueMicrotask(() => {
          if (--shared.users > 0) return;
          if (pool.get(key) === shared) pool.delete(key);
          void shared.handle.close();
        });
      };
    },
    current: () => read(pool.get(key)?.handle, listening),
  };
}

const elections: Pool<Election> = /* @__PURE__ */ new Map();

export function sharedLeader(name: string): Shared<boolean> {
  return share(
    elections,
    name,
    () => elect(name),
    (election, listening) => listening && election?.isLeader === true,
  );
}

export type UploadVerbs = Pick<Uploads, 'add' | 'pause' | 'resume' | 'cancel'>;
export const NO_UPLOADS: readonly Upload[] = [];

export interface SharedUploads extends Shared<readonly Upload[]> {
  open(): Promise<Uploads>;
}

const coordinators: Pool<Uploads & { users: Set<() => UploadOptions> }> = /* @__PURE__ */ new Map();

/** The headers are those of the last component to listen that has any, as its `options` give them at the time. */
export function sharedUploads(
  name: string,
  options: () => UploadOptions,
  endpoint = options().endpoint,
): SharedUploads {
  const key = JSON.stringify([name, endpoint]);
  const make = () => {
    const users = new Set([options]);
    const headers = () =>
      [...users]
        .findLast((user) => user().headers)?.()
        .headers?.() ?? {};
    return Object.assign(createUploads(name, { ...options(), headers }), { users });
  };
  const list = share(coordinators, key, make, (uploads) => uploads?.list() ?? NO_UPLOADS);
  const open = async () => {
    // A child's effect runs just before its parent's, which is what opens the coordinator.
    if (!coordinators.has(key)) await undefined;
    return (
      coordinators.get(key)?.handle ?? Promise.reject(misuse('The component that uses these uploads is not mounted.'))
    );
  };
  return {
    current: list.current,
    subscribe(listener) {
      const unsubscribe = list.subscribe(listener);
      const users = coordinators.get(key)?.handle.users.add(options);
      return () => {
        users?.delete(options);
        unsubscribe();
      };
    },
    open,
  };
}

export function verbsOf(shared: () => SharedUploads): UploadVerbs {
  return {
    add: async (file, given) => (await shared().open()).add(file, given),
    pause: async (id) => (await shared().open()).pause(id),
    resume: async (id) => (await shared().open()).resume(id),
    cancel: async (id) => (await shared().open()).cancel(id),
  };
}
