'use client';

import { useEffect, useInsertionEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import type { Connection, Status } from './connection.js';
import type { LiveQuery as Query } from './live-query.js';
import {
  follow,
  type LiveOptions,
  type LiveState,
  type Question,
  readArguments,
  sameQuestion,
  unanswered,
  type Watchable,
} from './live-state.js';
import type { Outbox, OutboxState } from './outbox.js';
import type { Value } from './parameters.js';
import {
  EMPTY_OUTBOX,
  NO_UPLOADS,
  NOT_SYNCED,
  type Shared,
  sharedLeader,
  sharedUploads,
  type UploadVerbs,
  verbsOf,
} from './shared-handles.js';
import type { Sync, SyncState } from './sync.js';
import type { Upload, UploadOptions } from './upload.js';

export type { LiveOptions, LiveState, Watchable } from './live-state.js';
export { useSuspenseLiveQuery } from './react-suspense.js';

/** What `useLiveQuery` gives for SQL. */
export type LiveQuery<Row> = LiveState<Row[]>;

type Maybe<T> = T | null | undefined;

const never = () => () => {};

/**
 * A query's result, renewed when a commit in any tab changes it. Queries and parameters are compared by value, so they may
 * be made in each render. With no database or no query, it watches nothing.
 */
export function useLiveQuery<Result>(
  db: Maybe<Watchable>,
  query: Maybe<Query<Result>>,
  options?: LiveOptions,
): LiveState<Result>;
export function useLiveQuery<Row = Record<string, Value>>(
  db: Maybe<Watchable>,
  sql: Maybe<string>,
  params?: object,
  options?: LiveOptions,
): LiveQuery<Row>;
export function useLiveQuery(
  db: Question['db'],
  query: Question['query'],
  third?: object,
  fourth?: object,
): LiveState<unknown> {
  const [params, { keepPrevious }] = readArguments(query, third, fourth);
  const question = { db, query, params };
  const [last, setAsked] = useState<Question>(question);
  const asked = sameQuestion(last, question) ? last : question;
  if (asked !== last) setAsked(asked);
  const [answer, setAnswer] = useState<{ to: Question; state: LiveState<unknown> }>();
  // Rows that are no longer shown must not come back, nor stay in memory after a logout.
  const isStale = answer !== undefined && (answer.to.db !== db || !query);
  if (isStale) setAnswer(undefined);
  const previous = keepPrevious && !isStale ? answer?.state.rows : undefined;
  const waiting = useMemo(() => unanswered(asked, previous), [asked, previous]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: what was shown matters only as a question begins
  useEffect(() => follow(asked, (state) => setAnswer({ to: asked, state }), previous), [asked]);
  return answer?.to === asked ? answer.state : waiting;
}

/** The status of a database or a service. It is 'connecting' on a server, and 'closed' if there is no connection. */
export function useStatus(connection: Maybe<Pick<Connection, 'status' | 'subscribe'>>): Status {
  return useSyncExternalStore(
    connection?.subscribe ?? never,
    () => connection?.status ?? 'closed',
    () => (connection ? 'connecting' : 'closed'),
  );
}

/**
 * A component that an Activity hides stops listening, and its effects later run again with what it rendered last. So it
 * renders once more when it stops.
 */
function useShared<T>(shared: Shared<T>, closed: T): T {
  const subscribe = useMemo(
    () => (listener: () => void) => {
      const unsubscribe = shared.subscribe(listener);
      return () => {
        unsubscribe();
        listener();
        // By then the handle has closed, if this was its last user.
        queueMicrotask(listener);
      };
    },
    [shared],
  );
  return useSyncExternalStore(subscribe, shared.current, () => closed);
}

/** Whether this tab leads. The tab stands for election while any component that asks is mounted and not hidden. */
export function useLeader(name: string): boolean {
  return useShared(
    useMemo(() => sharedLeader(name), [name]),
    false,
  );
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

/** An outbox's state. The outbox is yours to make, beside its database. */
export function useOutbox<Mutation>(outbox: Outbox<Mutation>): OutboxState<Mutation> {
  return useSyncExternalStore<OutboxState<Mutation>>(
    outbox.subscribe,
    () => outbox.state,
    () => EMPTY_OUTBOX,
  );
}

export interface UploadCoordinator extends UploadVerbs {
  uploads: readonly Upload[];
}

/** This tab sends uploads while any component that asks is mounted. `headers` may change with each render. */
export function useUploadCoordinator(name: string, options: UploadOptions): UploadCoordinator {
  const latest = useRef(options);
  useInsertionEffect(() => {
    latest.current = options;
  });
  const { endpoint } = options;
  const shared = useMemo(() => sharedUploads(name, () => latest.current, endpoint), [name, endpoint]);
  const uploads = useShared(shared, NO_UPLOADS);
  const verbs = useMemo(() => verbsOf(() => shared), [shared]);
  return useMemo(() => ({ uploads, ...verbs }), [uploads, verbs]);
}
