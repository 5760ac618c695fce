import { checkFunction, checkInteger, checkKeys, checkName, checkWait } from './checks.js';
import { type Connection, checkConnectionOptions, connection, ignore, onServer, refuse } from './connection.js';
import { inBrowser, inMemory } from './environment.js';
import { misuse } from './errors.js';
import * as java from './java/index.js';
import { traced } from './stacks.js';
import { startBroker } from './start-broker.js';
import { revive } from './thrown.js';
import { trusting } from './trusted-types.js';
import type { Unsubscribe, Wait } from './types.js';

export type Remote<Api> = {
  [M in keyof Api]: Api[M] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

export interface Service<Api, Events> extends Connection {
  readonly api: Remote<Api>;
  /** The same API with another deadline or a signal. */
  with(options: Wait): Remote<Api>;
  on<E extends keyof Events>(event: E, listener: (payload: Events[E]) => void): Unsubscribe;
}

export interface ServiceOptions {
  /** Starts a worker that calls `serve`. Without it, this caller never becomes the owner. */
  worker?: () => Worker;
  /** A tab with a higher version takes over, and lower ones become 'outdated'. */
  version?: number;
  timeout?: number;
}

/** Names that `await`, JSON and debuggers look up on any object. Those of Vue start with `__v_`. */
const NOT_METHODS = ['then', 'toJSON', 'toString', 'valueOf', 'constructor', '$$typeof'];

/** Calls the one worker that serves `name` for all tabs. */
export function connect<Api, Events = Record<string, unknown>>(
  name: string,
  options: ServiceOptions = {},
): Service<Api, Events> {
  checkName(name, "A service's name");
  checkConnectionOptions(options);
  checkKeys(options, ['worker', 'version', 'timeout']);
  if (options.version !== undefined) checkInteger(options.version, '"version"', 0);
  if (inMemory())
    throw misuse('A service needs a Worker, which "tab-baton/testing" does not have. Test its methods as functions.');
  const { worker } = options;
  const service = inBrowser()
    ? java.connect(name, { ...options, worker: worker && (() => trusting('Worker', worker)) }, revive, startBroker)
    : { connection: () => onServer, call: refuse, on: ignore };

  function stub(wait?: Wait): Remote<Api> {
    return new Proxy(Object.create({ [Symbol.toStringTag]: 'TabBatonApi' }) as Remote<Api>, {
      get: (blank, method) =>
        typeof method === 'symbol' || NOT_METHODS.includes(method) || method.startsWith('__v_')
          ? Reflect.get(blank, method)
          : traced((...args: unknown[]) => service.call(method, args, wait)),
    });
  }

  return connection(service.connection(), {
    api: stub(),
    with(wait: Wait) {
      checkWait(wait);
      return stub(wait);
    },
    on<E extends keyof Events>(event: E, listener: (payload: Events[E]) => void) {
      checkName(event, "An event's name");
      checkFunction(listener, 'The listener');
      return service.on(event, listener);
    },
  });
}
