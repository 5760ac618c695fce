import { checkDuration, checkFunction, checkKeys, checkName, checkObject, checkWait, mustBe } from './checks.js';
import { disposable, inBrowser, inMemory, unavailable } from './environment.js';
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
  failed: readonly Entry<Mutation>[];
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
async function throwIfRefused(answer: unknown): Promise<void> {
  const response = answer as Partial<Response> | undefined;
  if (response?.ok !== false || typeof response.status !== 'number') return;
  const said = await response.text?.().catch(() => '');
  const error = new Error(`The server answered ${response.status}${said ? `: ${said}` : '.'}`);
  throw Object.assign(error, { status: response.status, retryAfter: response.headers?.get('Retry-After') });
}

function callsOf<Mutation, Page>(options: OutboxOptions<Mutation, Page>): java.Calls<Mutation> {
  const { pull, timeout } = options;
  const push = async (entry: Entry<Mutation>, signal: AbortSignal) =>
    throwIfRefused(await options.push({ ...entry, signal }));
  if (!pull) return { push, timeout };
  return {
    push,
    timeout,
    async fetch(from, signal) {
      const fetched = await pull.fetch({ cursor: from, signal });
      await throwIfRefused(fetched);
      const { page, cursor, more } = (fetched ?? {}) as Fetched<Page>;
      if (typeof cursor !== 'string')
        throw mustBe('The "cursor" that pull.fetch gives beside its "page"', 'a string', cursor);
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
    return opened().add(on.name, (sql, params) => (params ? on.run(sql, params) : on.exec(sql)), json);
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
