const host = require('java:idb');
const realm = require('java:realm');
const { failure, raise } = require('../dom-exception.cjs');
const { Event } = require('../event.cjs');
const { fire } = require('../dispatch.cjs');
const { EventTarget, eventHandlers } = require('../event-target.cjs');
const {
  INTERNAL,
  STATE,
  attributes,
  dictionary,
  interfaces,
  internalOnly,
  oneOf,
  required,
  stateOf,
} = require('../idl.cjs');
const { checkKeyPath, toKeyPath } = require('./key-path.cjs');
const { namesOf } = require('./string-list.cjs');
const { IDBTransaction, queueOf } = require('./transaction.cjs');

const schemaOf = ([handle, name, settings]) => ({ handle, name, ...JSON.parse(settings) });
const storesOf = (db) => stateOf(db).stores.filter((store) => !store.deleted);

function findStore(db, name) {
  const store = storesOf(db).find((each) => each.name === name);
  return store ?? raise('NotFoundError', `The database has no object store '${name}'.`);
}

function upgradeQueueOf(db) {
  if (!db[STATE].upgrade) raise('InvalidStateError', 'Only an upgrade can change the schema.');
  const queue = queueOf(db[STATE].upgrade);
  queue.checkActive();
  return queue;
}

class IDBDatabase extends EventTarget {
  constructor(token, connection, name, version) {
    internalOnly(token);
    super();
    const stores = Array.from(host.stores(connection), (store) => ({
      ...schemaOf(store),
      indexes: Array.from(host.indexes(store[0]), schemaOf),
    }));
    this[STATE] = { connection, name, version, stores, closed: false, upgrade: null, queues: new Set() };
  }

  get objectStoreNames() {
    return namesOf(storesOf(this));
  }

  transaction(...args) {
    required(args, 1, 'transaction');
    const [names, givenMode = 'readonly', options] = args;
    const { connection, upgrade, closed, queues } = this[STATE];
    const durability = oneOf(dictionary(options).durability ?? 'default', ['default', 'strict', 'relaxed']);
    if (upgrade) raise('InvalidStateError', 'An upgrade is running.');
    if (closed) raise('InvalidStateError', 'The database connection is closing.');
    const stores = [...new Set([toKeyPath(names)].flat())].map((name) => findStore(this, name));
    if (stores.length === 0) raise('InvalidAccessError', 'A transaction needs at least one object store.');
    const mode = oneOf(givenMode, ['readonly', 'readwrite']);
    const transaction = new IDBTransaction(INTERNAL, { db: this, mode, durability, scope: () => stores });
    const queue = queueOf(transaction);
    queues.add(queue);
    queue.onFinished = () => queues.delete(queue);
    queue.handle = host.begin(
      connection,
      stores.map((store) => store.handle),
      mode === 'readwrite',
      durability === 'strict',
      () => queue.start(),
    );
    realm.endOfScript(() => queue.deactivate());
    return transaction;
  }

  createObjectStore(...args) {
    required(args, 1, 'createObjectStore');
    const [name, options] = [`${args[0]}`, dictionary(args[1])];
    const queue = upgradeQueueOf(this);
    const keyPath = options.keyPath == null ? null : toKeyPath(options.keyPath);
    if (keyPath !== null) checkKeyPath(keyPath);
    if (this.objectStoreNames.contains(name)) raise('ConstraintError', `The object store '${name}' exists.`);
    const settings = { keyPath, autoIncrement: !!options.autoIncrement };
    if (settings.autoIncrement && (keyPath === '' || Array.isArray(keyPath))) {
      raise('InvalidAccessError', 'autoIncrement needs a single key path that is not empty.');
    }
    const store = { name, ...settings, indexes: [], isNew: true };
    this[STATE].stores.push(store);
    queue.undo.push(() => Object.assign(store, { deleted: true }));
    queue.add(null, () => {
      store.handle = host.createStore(queue.handle, name, JSON.stringify(settings));
    });
    return this[STATE].upgrade.objectStore(name);
  }

  deleteObjectStore(name) {
    const queue = upgradeQueueOf(this);
    const store = Object.assign(findStore(this, `${name}`), { deleted: true });
    queue.undo.push(() => Object.assign(store, { deleted: false }));
    queue.add(null, () => host.deleteStore(queue.handle, store.handle));
  }

  close() {
    this[STATE].closed = true;
    host.close(this[STATE].connection);
  }
}
attributes(IDBDatabase.prototype, ['name', 'version']);
eventHandlers(IDBDatabase.prototype, ['abort', 'close', 'error', 'versionchange']);

/** Makes the versionchange transaction around Java's. */
function beginUpgrade(db, handle, oldVersion) {
  const state = stateOf(db);
  let finalScope;
  const scope = () => finalScope ?? storesOf(db);
  state.upgrade = new IDBTransaction(INTERNAL, { db, mode: 'versionchange', scope });
  const queue = Object.assign(queueOf(state.upgrade), { handle });
  state.queues.add(queue);
  queue.undo.push(() => Object.assign(state, { version: oldVersion }));
  queue.onFinishing = () => {
    finalScope = storesOf(db);
    state.upgrade = null;
  };
  return state.upgrade;
}

/** The origin's storage was cleared under this connection. */
function closeByForce(db) {
  const state = Object.assign(stateOf(db), { closed: true });
  for (const queue of state.queues) queue.abort(failure('AbortError', 'The site data was cleared.'));
  realm.task(() => fire(db, new Event('close')));
}

module.exports = { ...interfaces({ IDBDatabase }), beginUpgrade, closeByForce, isClosed: (db) => stateOf(db).closed };
