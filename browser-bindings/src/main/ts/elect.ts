import { checkFunction, checkName } from './checks.js';
import { disposable, inBrowser, inMemory, unavailable } from './environment.js';
import * as java from './java/index.js';
import type { Unsubscribe } from './types.js';

export interface Term {
  /** Greater than that of every earlier term, across restarts too. */
  number: number;
  /** Aborts when the term ends. */
  signal: AbortSignal;
}

export interface Election extends AsyncDisposable {
  readonly isLeader: boolean;
  /** Whether `close` or a wipe has ended it. */
  readonly isClosed: boolean;
  /** Called when `isLeader` changes. */
  subscribe(listener: () => void): Unsubscribe;
  /** Ends this tab's term, if it leads, and goes to the back of the queue. */
  resign(): void;
  close(): Promise<void>;
}

const onServer = {
  isLeader: () => false,
  isClosed: () => false,
  subscribe: () => () => {},
  resign() {},
  async close() {},
};

/**
 * `lead` is called once at the start of each term. The term lasts until resign(), close() or the tab goes, or until
 * `lead` throws; then its signal aborts.
 */
export function elect(name: string, lead: (term: Term) => void | Promise<void> = () => {}): Election {
  checkName(name, "An election's name");
  checkFunction(lead, '"lead"');
  // Throwing would break the rendering, on a server, of a module that elects at its top level.
  if (!inBrowser()) console.warn(`The election "${name}" will have no leader. ${unavailable().message}`);
  const election = inMemory()?.elect(name, lead) ?? (inBrowser() ? java.elect(name, lead) : onServer);
  return disposable({
    get isLeader() {
      return election.isLeader();
    },
    get isClosed() {
      return election.isClosed();
    },
    subscribe(listener: () => void) {
      checkFunction(listener, 'The listener');
      return election.subscribe(listener);
    },
    resign: () => election.resign(),
    close: () => election.close(),
  });
}
