const host = require('java:locks');
const { INTERNAL, STATE, attributes, dictionary, interfaces, internalOnly, oneOf, required } = require('./idl.cjs');

const failure = (name, message) => require('./dom-exception.cjs').failure(name, message);

class Lock {
  constructor(token, name, mode) {
    internalOnly(token);
    this[STATE] = { name, mode };
  }
}
attributes(Lock.prototype, ['name', 'mode']);

function parse(args) {
  required(args, 2, 'locks.request');
  const name = `${args[0]}`;
  const [options, callback] = args.length > 2 ? args.slice(1) : [{}, args[1]];
  const { ifAvailable, mode = 'exclusive', signal, steal } = dictionary(options);
  const request = { name, mode: oneOf(mode, ['exclusive', 'shared']), signal, callback };
  if (signal !== undefined) require('./abort.cjs').checkSignal(signal);
  if (typeof callback !== 'function') throw new TypeError('locks.request needs a callback.');
  if (name.startsWith('-')) throw failure('NotSupportedError', "A lock's name cannot start with '-'.");
  if (steal && (ifAvailable || request.mode === 'shared')) {
    throw failure('NotSupportedError', "'steal' needs an exclusive request without 'ifAvailable'.");
  }
  if (signal && (steal || ifAvailable)) {
    throw failure('NotSupportedError', "'signal' cannot go with 'steal' or 'ifAvailable'.");
  }
  signal?.throwIfAborted();
  return { ...request, policy: steal ? 'STEAL' : ifAvailable ? 'IF_AVAILABLE' : 'WAIT' };
}

class LockManager {
  #first;
  #generation;

  constructor(token, first) {
    internalOnly(token);
    this.#first = first;
  }

  /** It stays with the locks that it first used, even once clearing site data has replaced them. */
  #among() {
    this.#generation ??= this.#first();
    return this.#generation;
  }

  request(...args) {
    return new Promise((resolve, reject) => {
      const { name, mode, policy, signal, callback } = parse(args);
      const release = (settle) => (outcome) => {
        host.release(claim);
        settle(outcome);
      };
      const forget = signal && require('./abort.cjs').whenAborted(signal, release(reject));
      const hear = (answer) => {
        forget?.();
        if (answer === 'STOLEN') {
          reject(failure('AbortError', "The lock was taken by a request with the 'steal' option."));
        } else {
          const lock = answer === 'GRANTED' ? new Lock(INTERNAL, name, mode) : null;
          new Promise((run) => run(callback(lock))).then(release(resolve), release(reject));
        }
      };
      const claim = host.request(name, mode, policy, hear, this.#among());
    });
  }

  async query() {
    const claims = Array.from(await new Promise((resolve) => host.query(resolve, this.#among())));
    const where = (isHeld) =>
      claims.filter((claim) => claim[3] === isHeld).map(([name, mode, clientId]) => ({ clientId, mode, name }));
    return { held: where(true), pending: where(false) };
  }
}

module.exports = {
  ...interfaces({ Lock, LockManager }),
  locks: new LockManager(INTERNAL, () => host.ownGeneration()),
  locksOfFrame: () => new LockManager(INTERNAL, () => host.latestGeneration()),
};
