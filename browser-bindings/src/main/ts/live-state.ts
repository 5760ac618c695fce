// What the bindings of React, Vue and Svelte show of a live query.
import { mustBe } from './checks.js';
import type { ErrorCode } from './errors.js';
import type { LiveQuery } from './live-query.js';
import { sameValue } from './same-value.js';
import type { Unsubscribe } from './types.js';

/** What a live query needs of a database. */
export interface Watchable {
  watch<Row>(
    sql: string,
    params: object,
    listener: (rows: Row[]) => void,
    onError?: (error: Error) => void,
  ): Unsubscribe;
}

export interface LiveOptions {
  /** While another query or other parameters load, `rows` stays as it was. It never does for another database. */
  keepPrevious?: boolean;
}

export interface LiveState<Result> {
  /** Undefined until the first result. */
  rows: Result | undefined;
  /** Ours have a `code`. An ORM's own, from decoding a row, do not. */
  error?: Error & { code?: ErrorCode };
  /** This query and these parameters have had neither a result nor an error yet. */
  loading: boolean;
}

/** With no database or no query, nothing is watched. */
export interface Question {
  db: Watchable | null | undefined;
  query: string | LiveQuery<unknown> | null | undefined;
  params: object | undefined;
}

const IDLE: LiveState<never> = { rows: undefined, loading: false };
const LOADING: LiveState<never> = { rows: undefined, loading: true };

/** The arguments after a live query are its options. After SQL come its parameters first. */
export function readArguments(query: unknown, third: unknown, fourth: unknown): [object | undefined, LiveOptions] {
  const hasParams = typeof query === 'string' || fourth !== undefined;
  return [hasParams ? (third as object) : undefined, ((hasParams ? fourth : third) ?? {}) as LiveOptions];
}

/** Objects within the parameters cannot be bound, so they make no difference. */
export function sameQuestion(a: Question, b: Question): boolean {
  const parts = ({ query, params }: Question) =>
    typeof query === 'object' && query ? [query.sql, query.shape, query.params] : [query, '', params ?? []];
  return a.db === b.db && sameValue(parts(a), parts(b), 2);
}

/** What to show until `question` has an answer. `previous` is what is to be kept of the same database's last one. */
export function unanswered<Result>({ db, query }: Question, previous?: Result): LiveState<Result> {
  if (!db || !query) return IDLE;
  return previous === undefined ? LOADING : { rows: previous, loading: true };
}

/** An error keeps the last rows, unless the database was closed, as by a logout. */
export function follow<Result>(
  { db, query, params }: Question,
  show: (state: LiveState<Result>) => void,
  previous?: Result,
): Unsubscribe {
  if (!db || !query) return () => {};
  if (!db.watch) throw mustBe('The database', "a result of openDatabase, such as Drizzle's $client", db);
  let rows = previous;
  const onResult = (result: unknown) => {
    rows = result as Result;
    show({ rows, loading: false });
  };
  const onError = (error: Error & { code?: ErrorCode }) => {
    if (error.code === 'CLOSED') rows = undefined;
    show({ rows, error, loading: false });
  };
  return db.watch(query as string, params ?? [], onResult, onError);
}

/** Follows the question that it was last asked, which must not change afterwards. */
export class Follower<Result> {
  readonly #show: (state: LiveState<Result>) => void;
  #question: Question | undefined;
  #rows: Result | undefined;
  #stop: Unsubscribe | undefined;

  constructor(show: (state: LiveState<Result>) => void) {
    this.#show = (state) => {
      this.#rows = state.rows;
      show(state);
    };
  }

  ask(question: Question, { keepPrevious }: LiveOptions): void {
    const last = this.#question;
    if (last && sameQuestion(last, question)) return;
    this.stop();
    this.#question = question;
    const previous = keepPrevious && last?.db === question.db ? this.#rows : undefined;
    this.#show(unanswered(question, previous));
    this.#stop = follow(question, this.#show, previous);
  }

  stop(): void {
    this.#stop?.();
    this.#stop = this.#question = undefined;
  }
}
