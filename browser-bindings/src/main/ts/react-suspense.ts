import { useSyncExternalStore } from 'react';
import { inBrowser } from './environment.js';
import type { LiveQuery } from './live-query.js';
import { follow, type LiveState, type Question, sameQuestion, unanswered, type Watchable } from './live-state.js';
import type { Value } from './parameters.js';
import type { Unsubscribe } from './types.js';

/** How long a watch is kept for a render that may yet be committed. That may be waiting for slower siblings. */
const KEPT_FOR = 30_000;
/** An error is kept only until its boundary has it, so that trying again asks again. */
const ERROR_KEPT_FOR = 500;

/** A component that suspends keeps no state, so its watch is kept here. Equal questions have the same key. */
const watches = /* @__PURE__ */ new Map<string, Set<Watch>>();

function keyOf({ query, params }: Question): string {
  const [sql, values] = typeof query === 'string' ? [query, params] : [query?.sql, query?.params];
  return [
    sql,
    ...Object.values(values ?? [])
      .map((value) => (Object(value) === value ? '' : String(value)))
      .sort(),
  ].join();
}

class Watch {
  readonly question: Question;
  readonly answered: Promise<void>;
  readonly #key: string;
  #state: LiveState<unknown>;
  readonly #listeners = new Set<() => void>();
  #answer = () => {};
  #stop: Unsubscribe | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  constructor(question: Question) {
    this.question = question;
    this.#key = keyOf(question);
    this.#state = unanswered(question);
    this.answered = new Promise((answer) => {
      this.#answer = answer;
    });
    this.#start();
  }

  readonly current = (): LiveState<unknown> => this.#state;

  readonly subscribe = (listener: () => void): Unsubscribe => {
    clearTimeout(this.#expiry);
    this.#listeners.add(listener);
    if (!this.#stop) this.#start();
    return () => {
      this.#listeners.delete(listener);
      // A microtask later, because StrictMode unmounts and mounts again in one go.
      queueMicrotask(() => (this.#state.error ? this.#keepFor(ERROR_KEPT_FOR) : this.#endIfUnused()));
    };
  };

  #start(): void {
    this.#stop = follow(this.question, (state) => {
      if (state.error) this.#keepFor(ERROR_KEPT_FOR);
      else if (this.#state.loading) this.#keepFor(KEPT_FOR);
      this.#state = state;
      this.#answer();
      for (const listener of this.#listeners) listener();
    });
    watches.set(this.#key, (watches.get(this.#key) ?? new Set<Watch>()).add(this));
  }

  #keepFor(time: number): void {
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#endIfUnused(), time);
  }

  #endIfUnused(): void {
    if (this.#listeners.size > 0) return;
    clearTimeout(this.#expiry);
    this.#stop?.();
    this.#stop = undefined;
    const alike = watches.get(this.#key);
    if (alike?.delete(this) && alike.size === 0) watches.delete(this.#key);
  }
}

/**
 * Like `useLiveQuery`, but it suspends until the first result, and throws an error to the nearest boundary. A server
 * renders the fallback.
 */
export function useSuspenseLiveQuery<Result>(db: Watchable, query: LiveQuery<Result>): Result;
export function useSuspenseLiveQuery<Row = Record<string, Value>>(db: Watchable, sql: string, params?: object): Row[];
export function useSuspenseLiveQuery(db: Watchable, query: string | LiveQuery<unknown>, params?: object): unknown {
  if (!inBrowser()) {
    // React leaves a boundary that throws on a server to the browser. With this digest, Next.js logs nothing of it.
    const error = new Error('A live query has no rows on a server, so its Suspense boundary renders in the browser.');
    throw Object.assign(error, { digest: 'BAILOUT_TO_CLIENT_SIDE_RENDERING' });
  }
  const question = { db, query, params };
  const watch =
    [...(watches.get(keyOf(question)) ?? [])].find((each) => sameQuestion(each.question, question)) ??
    new Watch(question);
  const { rows, error, loading } = useSyncExternalStore(watch.subscribe, watch.current, watch.current);
  if (loading) throw watch.answered;
  if (error) throw error;
  return rows;
}
