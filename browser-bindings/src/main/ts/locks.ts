import { checkFunction, checkKeys, checkName, checkWait, mustBe } from './checks.js';
import { inBrowser, inMemory, unavailable } from './environment.js';
import * as java from './java/index.js';
import { callSite, placing } from './stacks.js';
import type { Wait } from './types.js';

export interface Lock {
  /** The plain Web Locks name, so code that calls navigator.locks itself is excluded too. */
  readonly name: string;
  readonly mode: 'exclusive' | 'shared';
  /** Aborts if the lock is lost. */
  readonly signal: AbortSignal;
  /** Only on a lease: a fencing token that grows with each grant. */
  readonly token?: number;
}

export interface LockOptions extends Wait {
  mode?: 'exclusive' | 'shared';
  /** Takes the lock from its holders, whose calls reject with 'LOCK_LOST'. */
  steal?: boolean;
  /** Shown in inspect() and in others' timeouts. */
  label?: string;
}

export type Work<T> = (lock: Lock) => T | Promise<T>;
export type Attempt<T> = { acquired: true; value: T } | { acquired: false };

export interface PriorityLock {
  foreground<T>(work: Work<T>, options?: Wait): Promise<T>;
  /** Takes the lock anew for each step. The timeout bounds each of those waits. */
  background<S>(steps: Iterable<S>, work: (step: S, lock: Lock) => void | Promise<void>, options?: Wait): Promise<void>;
}

/** Holds the lock until `work` settles, and settles the same way. */
export async function withLock<T>(name: string, work: Work<T>, options?: LockOptions): Promise<T> {
  checkLockName(name);
  checkCall(work, options);
  return await placing(
    inMemory()?.withLock(name, work, options) ?? java.withLock(name, work, options),
    callSite(withLock),
  );
}

/** Runs `work` only if the lock is free now. */
export async function tryLock<T>(
  name: string,
  work: Work<T>,
  options?: Pick<LockOptions, 'mode' | 'label'>,
): Promise<Attempt<T>> {
  checkLockName(name);
  checkCall(work, options);
  return await placing(
    inMemory()?.tryLock(name, work, options) ?? java.tryLock(name, work, options),
    callSite(tryLock),
  );
}

/** Foreground work goes ahead of background work, which runs a step at a time and resumes when the way is clear. */
export function priorityLock(name: string): PriorityLock {
  checkLockName(name);
  return {
    async foreground(work, options) {
      checkCall(work, options);
      return await placing(
        inMemory()?.foreground(name, work, options) ?? java.foreground(name, work, options),
        callSite(),
      );
    },
    async background(steps, work, options) {
      checkCall(work, options);
      if (typeof steps?.[Symbol.iterator] !== 'function') throw mustBe('The steps', 'iterable', steps);
      const rest = steps[Symbol.iterator]();
      let next: ReturnType<typeof rest.next> | undefined;
      const more = () => {
        next = rest.next();
        return !next.done;
      };
      const step = (lock: Lock) => work(next?.value, lock);
      try {
        await placing(
          inMemory()?.background(name, more, step, options) ?? java.background(name, more, step, options),
          callSite(),
        );
      } finally {
        if (!next?.done) rest.return?.();
      }
    },
  };
}

/** Runs `work` to completion once across tabs and restarts. If it throws or its tab dies, the next caller runs it. */
export async function once(name: string, work: Work<void>, options?: Wait): Promise<'ran' | 'already-done'> {
  checkName(name);
  checkCall(work, options);
  return await placing(inMemory()?.once(name, work, options) ?? java.once(name, work, options), callSite(once));
}

function checkLockName(name: string): void {
  checkName(name, "A lock's name");
  if (name.startsWith('tab-baton:')) throw mustBe("A lock's name", 'outside the library\'s own "tab-baton:"', name);
}

function checkCall(work: unknown, options: LockOptions | undefined): void {
  checkFunction(work, 'The work');
  checkWait(options);
  checkKeys(options ?? {}, ['mode', 'steal', 'label', 'timeout', 'signal']);
  const { mode, steal, label } = options ?? {};
  if (mode !== undefined && mode !== 'exclusive' && mode !== 'shared') {
    throw mustBe('"mode"', '"exclusive" or "shared"', mode);
  }
  if (steal !== undefined && typeof steal !== 'boolean') throw mustBe('"steal"', 'true or false', steal);
  if (label !== undefined && label !== '') checkName(label, '"label"');
  if (!inBrowser()) throw unavailable();
}
