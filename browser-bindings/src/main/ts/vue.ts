import {
  computed,
  getCurrentInstance,
  getCurrentScope,
  type MaybeRefOrGetter,
  onMounted,
  onScopeDispose,
  type Ref,
  shallowRef,
  toValue,
  unref,
  watch,
} from 'vue';
import type { Connection, Status } from './connection.js';
import { inBrowser } from './environment.js';
import type { LiveQuery } from './live-query.js';
import {
  Follower,
  type LiveOptions,
  type LiveState,
  type Question,
  readArguments,
  unanswered,
  type Watchable,
} from './live-state.js';
import type { Outbox, OutboxError, OutboxState } from './outbox.js';
import type { Value } from './parameters.js';
import {
  EMPTY_OUTBOX,
  NO_UPLOADS,
  NOT_SYNCED,
  type Shared,
  sharedLeader,
  sharedUploads,
  stateOf,
  statusOf,
  type UploadVerbs,
  verbsOf,
} from './shared-handles.js';
import type { Sync, SyncState } from './sync.js';
import type { Unsubscribe } from './types.js';
import type { Upload, UploadOptions } from './upload.js';

export type { LiveOptions, Watchable } from './live-state.js';

/** A value, a ref or a getter, which may give nothing for now. */
type Source<T> = MaybeRefOrGetter<T | null | undefined>;
type Refs<T> = { [K in keyof T]-?: Readonly<Ref<T[K]>> };

export type LiveRefs<Result> = Refs<{ rows: Result | undefined; error: LiveState<Result>['error']; loading: boolean }>;

/**
 * Runs `effect` with each value of `source`. In a component it starts once that is mounted, so that hydration finds what
 * the server rendered. Elsewhere it starts at once.
 */
function eachInBrowser<T>(source: () => T, effect: (value: T) => Unsubscribe | undefined): void {
  if (!inBrowser()) return;
  const instance = getCurrentInstance();
  const start = () =>
    watch(source, (value, _, onCleanup) => onCleanup(effect(value) ?? (() => {})), { immediate: true });
  // The scope may outlive the component, as that of a Pinia store does.
  const scope = getCurrentScope();
  if (instance && !instance.isMounted) onMounted(() => scope?.active && scope.run(start));
  else start();
}

function refOf<T>(source: () => Shared<T>, closed: T): Readonly<Ref<T>> {
  const value = shallowRef(closed);
  eachInBrowser(source, (shared) =>
    shared.subscribe(() => {
      value.value = shared.current();
    }),
  );
  return computed(() => value.value);
}

/** A query's result, renewed when a commit in any tab changes it. With no database or no query, it watches nothing. */
export function useLiveQuery<Result>(
  db: Source<Watchable>,
  query: Source<LiveQuery<Result>>,
  options?: LiveOptions,
): LiveRefs<Result>;
export function useLiveQuery<Row = Record<string, Value>>(
  db: Source<Watchable>,
  sql: Source<string>,
  params?: MaybeRefOrGetter<object>,
  options?: LiveOptions,
): LiveRefs<Row[]>;
export function useLiveQuery(
  db: Source<Watchable>,
  source: MaybeRefOrGetter<Question['query']>,
  third?: object,
  fourth?: object,
): LiveRefs<unknown> {
  const read = (): [Question, LiveOptions] => {
    const query = toValue(source);
    const [params, options] = readArguments(query, toValue(third), fourth);
    // A parameter may be a ref of its own.
    const unwrapped = Array.isArray(params)
      ? params.map(unref)
      : params && Object.fromEntries(Object.entries(params).map(([key, value]) => [key, unref(value)]));
    return [{ db: toValue(db), query, params: unwrapped }, options];
  };
  const state = shallowRef<LiveState<unknown>>(unanswered(read()[0]));
  const follower = new Follower((next) => {
    state.value = next;
  });
  eachInBrowser(read, (asked) => void follower.ask(...asked));
  if (getCurrentScope()) onScopeDispose(() => follower.stop());
  return {
    rows: computed(() => state.value.rows),
    error: computed(() => state.value.error),
    loading: computed(() => state.value.loading),
  };
}

/** The status of a database or a service. It is 'connecting' on a server, and 'closed' if there is no connection. */
export function useStatus(connection: Source<Pick<Connection, 'status' | 'subscribe'>>): Readonly<Ref<Status>> {
  return refOf(() => statusOf(toValue(connection)), toValue(connection) ? 'connecting' : 'closed');
}

/** Whether this tab leads. The tab stands for election while any component that asks is mounted. */
export function useLeader(name: MaybeRefOrGetter<string>): Readonly<Ref<boolean>> {
  return refOf(() => sharedLeader(toValue(name)), false);
}

/** A sync's state, and its `run`. The sync is yours to make, usually at module scope. */
export function useSync<T>(
  sync: MaybeRefOrGetter<Sync<T>>,
): Refs<Pick<SyncState<T>, 'snapshot' | 'syncing'> & { error: unknown }> & Pick<Sync<T>, 'run'> {
  const state = refOf<SyncState<T>>(() => stateOf(toValue(sync)), NOT_SYNCED);
  return {
    snapshot: computed(() => state.value.snapshot),
    syncing: computed(() => state.value.syncing),
    error: computed(() => state.value.error),
    run: (options) => toValue(sync).run(options),
  };
}

/** An outbox's state. The outbox is yours to make, beside its database. */
export function useOutbox<Mutation>(
  outbox: MaybeRefOrGetter<Outbox<Mutation>>,
): Refs<Omit<OutboxState<Mutation>, 'error'> & { error: OutboxError | undefined }> {
  const state = refOf<OutboxState<Mutation>>(() => stateOf(toValue(outbox)), EMPTY_OUTBOX);
  return {
    pending: computed(() => state.value.pending),
    failed: computed(() => state.value.failed),
    syncing: computed(() => state.value.syncing),
    error: computed(() => state.value.error),
  };
}

/** This tab sends uploads while any component that asks is mounted. */
export function useUploadCoordinator(
  name: MaybeRefOrGetter<string>,
  options: MaybeRefOrGetter<UploadOptions>,
): UploadVerbs & { uploads: Readonly<Ref<readonly Upload[]>> } {
  const endpoint = computed(() => toValue(options).endpoint);
  const shared = computed(() => sharedUploads(toValue(name), () => toValue(options), endpoint.value));
  return { uploads: refOf(() => shared.value, NO_UPLOADS), ...verbsOf(() => shared.value) };
}
