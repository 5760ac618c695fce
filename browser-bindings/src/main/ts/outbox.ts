import { checkDuration, checkFunction, checkKeys, checkName, checkObject, checkWait, mustBe } from './checks.js';
import { disposable, inBrowser, inMemory, unavailable } from './environment.js';
import { misuse } from './errors.js';
import * as java from './java/outbox.js';
import { toJson } from './mutations.js';
import { JAVA, type Queries } from './queries.js';
import type { Database } from './sqlite.js';
import { callSite, placing } from './stacks.js';
import { runWork } from './transaction-work.js';
import type { Unsubscribe, Wait } from './types.js';

export { BatonError } from './errors.js';

/** An error that is stored keeps its message, and its `status` or our `code`. */
export type OutboxError = Error & { status?: number; code?: string };

export interface Entry<Mutation> {
  /** Random, and the same on every try, in every tab and after every restart. */
  key: string;
  mutation: Mutation;
  /** How many tries have failed, and the last one's error. */
  attempts: number;
  error?: OutboxError;
}

export interface Fetched<Page> {
  page: Page;
  cursor: string;
  more?: boolean;
}

export interface OutboxOptions<Mutation, Page> {
  /** Resolve once the server has applied it. Throw an error with a `status`, or give the `Response` that is not ok. */
  push(entry: Entry<Mutation> & { signal: AbortSignal }): Promise<unknown>;
  pull?: {
    /** A `Response` that is ok has the same as JSON. */
    fetch(request: { cursor: string | null; signal: AbortSignal }): Promise<Fetched<Page> | Response>;
    /** Commits together with the cursor, and only if no local edit is unsent or was made since the fetch began. */
    apply(tx: Queries, page: Page): Promise<unknown>;
  };
  /** The deadline of each push and each fetch, in milliseconds. The default is 30 s. */
  timeout?: number;
}

export interface OutboxState<Mutation> {
  pending: number;
  /** What the server refused for good, oldest first. */
  failed: readonly Required<Entry<Mutation>>[];
  syncing: 'here' | 'elsewhere' | false;
  /** Why the last try failed, until one succeeds. */
  error?: OutboxError;
}

/** A transaction of the database, of Drizzle or of Kysely. The database itself commits the entry alone. */
export type Transaction = Queries | { rollback(): unknown } | { readonly isTransaction: boolean };

export interface Outbox<Mutation> extends AsyncDisposable {
  /** Is stored if and only if `tx` commits, and gives its key. The mutation is JSON. */
  add(tx: Transaction, mutation: Mutation): Promise<string>;
  /** Pushes what is pending without waiting out a back-off, then pulls. Tabs that call it together share one run. */
  sync(options?: Wait): Promise<void>;
  /** The same in every tab, and the same object until something changes. */
  readonly state: OutboxState<Mutation>;
  subscribe(listener: () => void): Unsubscribe;
  /** Puts a refused entry at the back of the queue. */
  retry(key: string): Promise<void>;
  /** Forgets a refused entry, in one transaction with `undo`. */
  discard(key: string, undo?: (tx: Queries, mutation: Mutation) => Promise<unknown>): Promise<void>;
  close(): Promise<void>;
}

const EMPTY: OutboxState<never> = { pending: 0, failed: [], syncing: false };

/** `fetch` resolves whatever the status, and taking that for success would drop the edit. */
async function settle<T>(request: () => T): Promise<Awaited<T>> {
  let answer: unknown;
  try {
    const given = await request();
    if ((given as Partial<Response> | undefined)?.ok !== false) return given;
    answer = given;
  } catch (thrown) {
    // A Response, or a client's own object, may also be thrown.
    if (thrown instanceof Error || !(thrown as Partial<Response> | undefined)?.status) throw thrown;
    answer = thrown;
  }
  const { status, headers, text, message, retryAfter } = answer as Record<string, unknown>;
  const said = typeof text === 'function' ? await text.call(answer).catch(() => '') : (message ?? text);
  throw Object.assign(new Error(`The server answered ${status ?? 'that it is not ok'}${said ? `: ${said}` : '.'}`), {
    status: Number(status),
    retryAfter: retryAfter ?? (headers as Partial<Headers> | undefined)?.get?.('Retry-After'),
  });
}

/** SQLite would store half of a surrogate pair as another character. */
function checkStorable(text: unknown, what: string): asserts text is string {
  if (typeof text !== 'string' || /\p{Cs}/u.test(text)) throw mustBe(what, 'a well-formed string', text);
}

function callsOf<Mutation, Page>(options: OutboxOptions<Mutation, Page>): java.Calls<Mutation> {
  const { pull, timeout } = options;
  const push = (entry: Entry<Mutation>, signal: AbortSignal) => settle(() => options.push({ ...entry, signal }));
  if (!pull) return { push, timeout };
  return {
    push,
    timeout,
    async fetch(from, signal) {
      const answer = await settle(() => pull.fetch({ cursor: from, signal }));
      const { page, cursor, more } = (await ((answer as Partial<Response>)?.json?.() ?? answer)) ?? {};
      checkStorable(cursor, 'The "cursor" of the { page, cursor, more } that pull.fetch gives');
      if (page === undefined) throw misuse('pull.fetch must give { page, cursor, more }, but it gave no "page".');
      return { cursor, more: Boolean(more), apply: (tx) => runWork(tx, (queries) => pull.apply(queries, page)) };
    },
  };
}

/** Where the adapters keep a transaction's queries. */
interface OfAnOrm {
  queries?: Queries;
  $client?: Queries;
  getExecutor?(): { provideConnection(use: (connection: OfAnOrm) => Promise<string>): Promise<string> };
}

/** Local edits that reach a server once and in order, and the server's changes that come back. Its state is in `db`. */
export function createOutbox<Mutation, Page = unknown>(
  db: Database,
  name: string,
  options: OutboxOptions<Mutation, Page>,
): Outbox<Mutation> {
  const database = (db as { [JAVA]?: object } | undefined)?.[JAVA];
  if (!database) throw mustBe('The database', 'a result of openDatabase', db);
  checkName(name, "An outbox's name");
  checkStorable(name, "An outbox's name");
  checkObject(options, 'The options');
  checkKeys(options, ['push', 'pull', 'timeout']);
  checkFunction(options.push, '"push"');
  if (options.timeout !== undefined) checkDuration(options.timeout, '"timeout"');
  if (options.pull !== undefined) {
    checkFunction(options.pull?.fetch, '"pull.fetch"');
    checkFunction(options.pull.apply, '"pull.apply"');
  }
  const calls = callsOf(options);
  const handle =
    inMemory()?.openOutbox(database, name, calls) ?? (inBrowser() ? java.open(database, name, calls) : undefined);
  const opened = () => {
    if (!handle) throw unavailable();
    return handle;
  };

  function addJson(tx: OfAnOrm, json: string): Promise<string> {
    if (tx?.getExecutor) return tx.getExecutor().provideConnection(async (connection) => addJson(connection, json));
    const on = tx?.queries ?? tx?.$client ?? (tx as Queries);
    if (typeof on?.exec !== 'function') throw mustBe('The first argument of add', 'a transaction', tx);
    return opened().add(on.name, on.run, json);
  }

  return disposable({
    // It throws for a bad argument, so that a transaction that does not await it still cannot commit the edit alone.
    add: (tx: Transaction, mutation: Mutation) => addJson(tx as OfAnOrm, toJson(mutation)),
    async sync(wait?: Wait) {
      checkWait(wait);
      await placing(opened().sync(wait), callSite());
    },
    get state() {
      return handle?.state() ?? EMPTY;
    },
    subscribe(listener: () => void) {
      checkFunction(listener, 'The listener');
      return handle?.subscribe(listener) ?? (() => {});
    },
    async retry(key: string) {
      checkName(key, "An entry's key");
      await placing(opened().retry(key), callSite());
    },
    async discard(key: string, undo: (tx: Queries, mutation: Mutation) => Promise<unknown> = async () => {}) {
      checkName(key, "An entry's key");
      checkFunction(undo, '"undo"');
      const discarded = opened().discard(key, (tx, mutation) => runWork(tx, (queries) => undo(queries, mutation)));
      await placing(discarded, callSite());
    },
    close: async () => handle?.close(),
  });
}
