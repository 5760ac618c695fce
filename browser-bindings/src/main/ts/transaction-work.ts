// A transaction must not commit past a failure that its function never looked at. Only JavaScript knows what became
// of a promise, so that is found out here.
import { inMemory } from './environment.js';
import { misuse } from './errors.js';
import { type JavaQueries, type Queries, queries } from './queries.js';

/** `await` calls the `then` of a subclass, and not that of a plain promise. */
class Tracked<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  followed = false;

  // biome-ignore lint/suspicious/noThenProperty: It is a promise.
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.followed = true;
    return super.then(onValue, onError);
  }
}

/** An ORM wraps our error as the cause of its own. */
const MAX_CAUSES = 8;

/** WebKit silences every channel when its network process dies, so a message is not awaited for longer than this. */
const MESSAGE_WITHIN = 1000;

async function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  let timer: ReturnType<typeof setTimeout> | undefined;
  await new Promise((later) => {
    timer = setTimeout(later, MESSAGE_WITHIN);
    port1.onmessage = later;
    port2.postMessage(0);
  });
  clearTimeout(timer);
  port1.close();
}

/** The failures of one transaction's statements. */
class Failures {
  readonly #errors = new Set<unknown>();
  readonly #statements: [statement: Tracked<unknown>, error: unknown][] = [];
  /** A failure can also be dropped further on, as in an async callback of `forEach`. The browser reports those. */
  readonly #unhandled = new Map<Promise<unknown>, unknown>();

  add(statement: Tracked<unknown>, error: unknown): void {
    this.#errors.add(error);
    this.#statements.push([statement, error]);
  }

  handleEvent({ type, promise, reason }: PromiseRejectionEvent): void {
    if (type === 'rejectionhandled') return void this.#unhandled.delete(promise);
    for (let error = reason, depth = 0; error != null && depth < MAX_CAUSES; error = error.cause, depth++) {
      if (this.#errors.has(error)) this.#unhandled.set(promise, reason);
    }
  }

  /** Call it when the function has returned. Rejects with a failure that it did not handle, or that came too late for it. */
  async check(lastAnswer: unknown): Promise<void> {
    const inTime = this.#statements.length;
    // What caught a failure may throw it again after a statement of its own.
    await Promise.allSettled([lastAnswer]);
    // The browser queues its report when the current task ends, which is after the first of these was queued.
    await nextTask();
    await nextTask();
    for (const [i, [statement, error]] of this.#statements.entries())
      if (i >= inTime || !statement.followed) throw error;
    for (const reason of this.#unhandled.values()) throw reason;
  }

  readonly stop = (inMemory()?.hearRejections ?? hearRejections)(this as EventListenerObject);
}

function hearRejections(listener: EventListenerObject): () => void {
  const types = ['unhandledrejection', 'rejectionhandled'];
  for (const type of types) addEventListener(type, listener, true);
  return () => {
    for (const type of types) removeEventListener(type, listener, true);
  };
}

/** Runs the function of a transaction or a migration. It fails if a statement failed and nothing handled that. */
export async function runWork<T>(java: JavaQueries, work: (tx: Queries) => Promise<T>): Promise<T> {
  let failures: Failures | undefined;
  let running = true;
  let lastAnswer: unknown;
  function track<R>(answer: Promise<R>): Promise<R> {
    if (!running) return answer;
    lastAnswer = answer;
    const statement: Tracked<R> = new Tracked((resolve, reject) =>
      answer.then(resolve, (error) => {
        // If nothing follows the statement, it is the transaction that reports its error.
        if (!statement.followed) Promise.prototype.then.call(statement, undefined, () => {});
        if (running) {
          failures ??= new Failures();
          failures.add(statement, error);
        }
        reject(error);
      }),
    );
    return statement;
  }
  try {
    const result = await work(queries(java, track));
    await undefined; // A statement with a bad argument is rejected a microtask after it was made.
    const last = lastAnswer;
    await failures?.check(last);
    if (failures && last !== lastAnswer)
      throw misuse('This transaction has ended. Await its statements before its function returns.');
    return result;
  } finally {
    running = false;
    failures?.stop();
  }
}
