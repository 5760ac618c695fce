const { raise } = require('../dom-exception.cjs');
const { PARENT } = require('../dispatch.cjs');
const { EventTarget, eventHandlers } = require('../event-target.cjs');
const { INTERNAL, STATE, attributes, interfaces, internalOnly, stateOf } = require('../idl.cjs');
const { IDBObjectStore } = require('./object-store.cjs');
const { RequestQueue } = require('./request-queue.cjs');
const { namesOf } = require('./string-list.cjs');

class IDBTransaction extends EventTarget {
  /** `scope` gives the stores that it may use. */
  constructor(token, { db, mode, durability = 'default', scope }) {
    internalOnly(token);
    super();
    this[STATE] = { transaction: this, db, mode, durability, scope, queue: new RequestQueue(this), stores: new Map() };
  }

  get objectStoreNames() {
    return namesOf(this[STATE].scope());
  }

  get error() {
    return this[STATE].queue.error;
  }

  get [PARENT]() {
    return this[STATE].db;
  }

  objectStore(name) {
    if (this[STATE].queue.state === 'finished') raise('InvalidStateError', 'The transaction has finished.');
    const store = this[STATE].scope().find((each) => each.name === `${name}`);
    if (!store) raise('NotFoundError', `The transaction has no object store '${name}'.`);
    const opened = this[STATE].stores;
    if (!opened.has(store)) opened.set(store, new IDBObjectStore(INTERNAL, this[STATE], store));
    return opened.get(store);
  }

  commit() {
    const { queue } = this[STATE];
    if (queue.state !== 'active') raise('InvalidStateError', 'The transaction is not active.');
    queue.state = 'committing';
  }

  abort() {
    const { queue } = this[STATE];
    if (queue.state === 'committing' || queue.state === 'finished') {
      raise('InvalidStateError', 'The transaction has finished.');
    }
    queue.abort(null);
  }
}
attributes(IDBTransaction.prototype, ['db', 'mode', 'durability']);
eventHandlers(IDBTransaction.prototype, ['abort', 'complete', 'error']);

module.exports = { ...interfaces({ IDBTransaction }), queueOf: (transaction) => stateOf(transaction).queue };
