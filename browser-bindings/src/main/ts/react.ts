'use client';

import { useEffect, useInsertionEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import { type Election, elect } from './elect.js';
import { misuse } from './errors.js';
import type { Value } from './parameters.js';
import { Pool, usePooled } from './react-shared.js';
import type { Sync, SyncState } from './sync.js';
import type { Unsubscribe } from './types.js';
import { createUploads, type Upload, type UploadOptions, type Uploads } from './upload.js';

const elections = /* @__PURE__ */ new Pool<Election>();
const coordinators = /* @__PURE__ */ new Pool<Uploads & { users: Set<{ current: UploadOptions }> }>();
const NO_UPLOADS: readonly Upload[] = [];
const NOT_SYNCED: SyncState<never> = { snapshot: null, syncing: false };
const LOADING = { rows: undefined };

/** Whether this tab leads. The tab stands for election while any component that asks is mounted and not hidden. */
export function useLeader(name: string): boolean {
  return usePooled(
    elections,
    name,
    () => elect(name),
    (election, listening) => listening && election.isLeader,
    false,
  );
}

/** What `useLiveQuery` needs of a database. */
export interface Watchable {
  watch<Row>(
    sql: string,
    params: object,
    listener: (rows: Row[]) => void,
    onError?: (error: Error) => void,
  ): Unsubscribe;
}

export interface LiveQuery<Row> {
  /** Undefined until the first result of this query and these parameters. */
  rows: Row[] | undefined;
  error?: Error;
}

/** A query's rows, renewed when a commit in any tab changes them. Parameters are compared by value. */
export function useLiveQuery<Row = Record<string, Value>>(
  db: Watchable,
  sql: string,
  params: object = [],
): LiveQuery<Row> {
  const [asked, setAsked] = useState({ db, sql, params });
  const [answer, setAnswer] = useState<{ to: typeof asked; result: LiveQuery<Row> }>();
  const changed = asked.db !== db || asked.sql !== sql || !same(asked.params, params);
  if (changed) setAsked({ db, sql, params });
  useEffect(
    () =>
      asked.db.watch<Row>(
        asked.sql,
        asked.params,
        (rows) => setAnswer({ to: asked, result: { rows } }),
        (error) =>
          setAnswer((last) => ({
            to: asked,
            result: { rows: last?.to === asked ? last.result.rows : undefined, error },
          })),
      ),
    [asked],
  );
  return !changed && answer?.to === asked ? answer.result : LOADING;
}

/** Compares parameters and their byte arrays. Other objects cannot be bound, so they make no difference. */
function same(a: unknown, b: unknown, nested = false): boolean {
  if (Object.is(a, b)) return true;
  if (a instanceof Uint8Array || b instanceof Uint8Array) {
    return (
      a instanceof Uint8Array && b instanceof Uint8Array && a.length === b.length && a.every((byte, i) => byte === b[i])
    );
  }
  if (Object(a) !== a || Object(b) !== b) return false;
  if (nested) return true;
  const [left, right] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => same(left[key], right[key], true));
}

/** A sync's state, and its `run`. The sync is yours to make, usually at module scope. */
export function useSync<T>(sync: Sync<T>): SyncState<T> & Pick<Sync<T>, 'run'> {
  const state = useSyncExternalStore<SyncState<T>>(
    sync.subscribe,
    () => sync.state,
    () => NOT_SYNCED,
  );
  return useMemo(() => ({ ...state, run: sync.run }), [state, sync]);
}

export interface UploadCoordinator extends Pick<Uploads, 'add' | 'pause' | 'resume' | 'cancel'> {
  uploads: readonly Upload[];
}

/** This tab sends uploads while any component that asks is mounted. `headers` may change with each render. */
export function useUploadCoordinator(name: string, options: UploadOptions): UploadCoordinator {
  const key = JSON.stringify([name, options.endpoint]);
  const latest = useRef(options);
  useInsertionEffect(() => {
    latest.current = options;
  });
  const make = () => {
    const users = new Set([latest]);
    const headers = () => [...users].findLast((user) => user.current.headers)?.current.headers?.() ?? {};
    return Object.assign(createUploads(name, { ...options, headers }), { users });
  };
  const uploads = usePooled(coordinators, key, make, (open) => open.list(), NO_UPLOADS);
  useEffect(() => {
    const users = coordinators.peek(key)?.users;
    users?.add(latest);
    return () => void users?.delete(latest);
  }, [key]);
  const verbs = useMemo((): Omit<UploadCoordinator, 'uploads'> => {
    const open = async () => {
      // A child's effect runs just before its parent's, which is what opens the coordinator.
      if (!coordinators.peek(key)) await undefined;
      return coordinators.peek(key) ?? Promise.reject(misuse('The component that uses these uploads is not mounted.'));
    };
    return {
      add: async (file, given) => (await open()).add(file, given),
      pause: async (id) => (await open()).pause(id),
      resume: async (id) => (await open()).resume(id),
      cancel: async (id) => (await open()).cancel(id),
    };
  }, [key]);
  return useMemo(() => ({ uploads, ...verbs }), [uploads, verbs]);
}
