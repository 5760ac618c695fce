const { raise } = require('../dom-exception.cjs');
const { PARENT } = require('../dispatch.cjs');
const { EventTarget, eventHandlers } = require('../event-target.cjs');
const { INTERNAL, attributes, interfaces, internalOnly } = require('../idl.cjs');
const { IDBObjectStore } = require('./object-store.cjs');
const { RequestQueue } = require('./request-queue.cjs');
const { namesOf } = require('./string-list.cjs');

let stateOf;

class IDBTransaction extends EventTarget {
  #state;
  #opened = new Map();

  static {
    stateOf = (transaction) => transaction.#state;
  }

  /** `scope` gives the stores that it may use. */
  constructor(token, { db, mode, durability = 'default', scope }) {
    internalOnly(token);
    super();
    this.#state = { transaction: this, db, mode, durability, scope, queue: new RequestQueue(this) };
  }

  get objectStoreNames() {
    return namesOf(this.#state.scope());
  }

  get error() {
    return this.#state.queue.error;
  }

  get [PARENT]() {
    return this.#state.db;
  }

  objectStore(name) {
    if (this.#state.queue.state === 'finished') raise('InvalidStateError', 'The transaction has finished.');
    const store = this.#state.scope().find((each) => each.name === `${name}`);
    if (!store) raise('NotFoundError', `The transaction has no object store '${name}'.`);
    if (!this.#opened.has(store)) this.#opened.set(store, new IDBObjectStore(INTERNAL, this.#state, store));
    return this.#opened.get(store);
  }

  commit() {
    const { queue } = this.#state;
    if (queue.state !== 'active') raise('InvalidStateError', 'The transaction is not active.');
    queue.state = 'committing';
  }

  abort() {
    const { queue } = this.#state;
    if (queue.state === 'committing' || queue.state === 'finished') {
      raise('InvalidStateError', 'The transaction has finished.');
    }
    queue.abort(null);
  }
}
attributes(IDBTransaction.prototype, stateOf, ['db', 'mode', 'durability']);
eventHandlers(IDBTransaction.prototype, ['abort', 'complete', 'error']);

module.exports = { ...interfaces({ IDBTransaction }), queueOf: (transaction) => stateOf(transaction).queue };
