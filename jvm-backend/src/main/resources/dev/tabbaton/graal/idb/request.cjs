const { raise } = require('../dom-exception.cjs');
const { PARENT } = require('../dispatch.cjs');
const { EventTarget, eventHandlers } = require('../event-target.cjs');
const { attributes, interfaces, internalOnly } = require('../idl.cjs');

let stateOf;

class IDBRequest extends EventTarget {
  #state;

  static {
    stateOf = (request) => request.#state;
  }

  constructor(token, source = null, transaction = null) {
    internalOnly(token);
    super();
    this.#state = { source, transaction, readyState: 'pending', result: undefined, error: null };
  }

  #finished() {
    if (this.#state.readyState !== 'done') raise('InvalidStateError', 'The request has not finished.');
    return this.#state;
  }

  get result() {
    return this.#finished().result;
  }

  get error() {
    return this.#finished().error;
  }

  get [PARENT]() {
    return this.#state.source && this.#state.transaction;
  }
}
attributes(IDBRequest.prototype, stateOf, ['source', 'transaction', 'readyState']);
eventHandlers(IDBRequest.prototype, ['success', 'error']);

class IDBOpenDBRequest extends IDBRequest {}
eventHandlers(IDBOpenDBRequest.prototype, ['blocked', 'upgradeneeded']);

/** Stores the outcome, and gives the event that announces it. */
function settle(request, result, error = null) {
  Object.assign(stateOf(request), { readyState: 'done', result, error });
  const { Event } = require('../event.cjs');
  return error ? new Event('error', { bubbles: true, cancelable: true }) : new Event('success');
}

module.exports = { ...interfaces({ IDBRequest, IDBOpenDBRequest }), stateOf, settle };
