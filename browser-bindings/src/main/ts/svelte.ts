import { derived, type Readable, readable, toStore } from 'svelte/store';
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
import type { Outbox, OutboxState } from './outbox.js';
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
import type { Upload, UploadOptions } from './upload.js';

export type { LiveOptions, LiveState, Watchable } from './live-state.js';

/** A value, or a function that reads state and gives it. */
type Source<T> = T | (() => T);
type Maybe<T> = Source<T | null | undefined>;

const read = <T>(source: Source<T>): T => (typeof source === 'function' ? (source as () => T)() : source);

/** `toStore` belongs to the component that calls it, so each first subscriber makes its own. */
function follows<T>(source: () => T): Readable<T> {
  return readable<T>(undefined, (set) => toStore(source).subscribe(set));
}

function storeOf<T>(source: () => Shared<T>, closed: () => T): Readable<T> {
  if (!inBrowser()) return toStore(closed);
  return derived(follows(source), (shared, set) => shared.subscribe(() => set(shared.current())));
}

/** A query's result, renewed when a commit in any tab changes it. With no database or no query, it watches nothing. */
export function liveQuery<Result>(
  db: Maybe<Watchable>,
  query: Maybe<LiveQuery<Result>>,
  options?: LiveOptions,
): Readable<LiveState<Result>>;
export function liveQuery<Row = Record<string, Value>>(
  db: Maybe<Watchable>,
  sql: Maybe<string>,
  params?: Source<object>,
  options?: LiveOptions,
): Readable<LiveState<Row[]>>;
export function liveQuery(
  db: Maybe<Watchable>,
  source: Source<Question['query']>,
  third?: object,
  fourth?: object,
): Readable<LiveState<unknown>> {
  const asked = follows((): [Question, LiveOptions] => {
    const query = read(source);
    const [params, options] = readArguments(query, read(third), fourth);
    // Copying reads each parameter, so that a change of any is noticed.
    const copy = params && (Array.isArray(params) ? [...params] : { ...params });
    return [{ db: read(db), query, params: copy }, options];
  });
  if (!inBrowser()) return derived(asked, ([question]) => unanswered(question));
  return readable<LiveState<unknown>>(undefined, (set) => {
    const follower = new Follower(set);
    const unsubscribe = asked.subscribe((each) => follower.ask(...each));
    return () => {
      unsubscribe();
      follower.stop();
    };
  });
}

/** The status of a database or a service. It is 'connecting' on a server, and 'closed' if there is no connection. */
export function connectionStatus(connection: Maybe<Pick<Connection, 'status' | 'subscribe'>>): Readable<Status> {
  return storeOf(
    () => statusOf(read(connection)),
    () => (read(connection) ? 'connecting' : 'closed'),
  );
}

/** Whether this tab leads. The tab stands for election while any such store has a subscriber. */
export function leader(name: Source<string>): Readable<boolean> {
  return storeOf(
    () => sharedLeader(read(name)),
    () => false,
  );
}

/** A sync's state. The sync is yours to make, usually at module scope. */
export function syncState<T>(sync: Source<Sync<T>>): Readable<SyncState<T>> {
  return storeOf<SyncState<T>>(
    () => stateOf(read(sync)),
    () => NOT_SYNCED,
  );
}

/** An outbox's state. The outbox is yours to make, beside its database. */
export function outboxState<Mutation>(outbox: Source<Outbox<Mutation>>): Readable<OutboxState<Mutation>> {
  return storeOf<OutboxState<Mutation>>(
    () => stateOf(read(outbox)),
    () => EMPTY_OUTBOX,
  );
}

/** The list of uploads, with its verbs. This tab sends uploads while any such store has a subscriber. */
export function uploadCoordinator(
  name: Source<string>,
  options: Source<UploadOptions>,
): Readable<readonly Upload[]> & UploadVerbs {
  const shared = () => sharedUploads(read(name), () => read(options));
  return { subscribe: storeOf(shared, () => NO_UPLOADS).subscribe, ...verbsOf(shared) };
}
