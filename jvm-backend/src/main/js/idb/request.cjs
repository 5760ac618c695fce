const { raise } = require('../dom-exception.cjs');
const { PARENT } = require('../dispatch.cjs');
const { EventTarget, eventHandlers } = require('../event-target.cjs');
const { STATE, attributes, interfaces, internalOnly, stateOf } = require('../idl.cjs');

function outcomeOf(request) {
  if (request[STATE].readyState !== 'done') raise('InvalidStateError', 'The request has not finished.');
  return request[STATE];
}

class IDBRequest extends EventTarget {
  constructor(token, source = null, transaction = null) {
    internalOnly(token);
    super();
    this[STATE] = { source, transaction, readyState: 'pending', result: undefined, error: null };
  }

  get result() {
    return outcomeOf(this).result;
  }

  get error() {
    return outcomeOf(this).error;
  }

  get [PARENT]() {
    return this[STATE].source && this[STATE].transaction;
  }
}
attributes(IDBRequest.prototype, ['source', 'transaction', 'readyState']);
eventHandlers(IDBRequest.prototype, ['success', 'error']);

class IDBOpenDBRequest extends IDBRequest {}
eventHandlers(IDBOpenDBRequest.prototype, ['blocked', 'upgradeneeded']);

/** Stores the outcome, and gives the event that announces it. */
function settle(request, result, error = null) {
  Object.assign(stateOf(request), { readyState: 'done', result, error });
  const { Event } = require('../event.cjs');
  return error ? new Event('error', { bubbles: true, cancelable: true }) : new Event('success');
}

module.exports = { ...interfaces({ IDBRequest, IDBOpenDBRequest }), settle };
