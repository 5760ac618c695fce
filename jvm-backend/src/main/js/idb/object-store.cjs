const host = require('java:idb');
const { dataOf } = require('../deserialize.cjs');
const { raise } = require('../dom-exception.cjs');
const { INTERNAL, dictionary, interfaces, required, stateOf } = require('../idl.cjs');
const { canInject, checkKeyPath, evaluate, indexKeys, inject, toKeyPath } = require('./key-path.cjs');
const { select } = require('./key-range.cjs');
const { ABOVE, decode, keyOf } = require('./keys.cjs');
const { Source, ask, checkExists, checkUpgrade, checkWrite, valueOfEntry } = require('./source.cjs');
const { namesOf } = require('./string-list.cjs');
const { serialize } = require('../serialize.cjs');

const indexesOf = (store) => store.indexes.filter((index) => !index.deleted && !store.deleted);

/** A getter that runs during the clone must not be able to make requests. */
function cloneFor(queue, value) {
  queue.state = 'inactive';
  try {
    return serialize(value);
  } finally {
    if (queue.state === 'inactive') queue.state = 'active';
  }
}

/** The operation that stores `clone`, under a generated key if `key` is null. */
function storing({ queue, store }, clone, key, overwrite) {
  const indexes = indexesOf(store);
  return () => {
    const primary = key ?? keyOf(host.generateKey(queue.handle, store.handle));
    const plain = decode(primary);

    const injects = !key && store.keyPath !== null;
    const value = injects || indexes.length ? dataOf(clone) : null;
    if (injects) inject(value, store.keyPath, plain);
    const listings = indexes.map((index) => [index.handle, indexKeys(value, index)]);
    host.put(queue.handle, store.handle, primary, injects ? serialize(value) : clone, overwrite, listings);
    if (store.autoIncrement && typeof plain === 'number') host.noteKey(queue.handle, store.handle, plain);
    return plain;
  };
}

function write(objectStore, args, overwrite) {
  required(args, 1, overwrite ? 'put' : 'add');
  const state = checkWrite(objectStore);
  const { keyPath, autoIncrement } = state.store;
  let key = args[1] === undefined ? null : keyOf(args[1]);
  if (key && keyPath !== null) raise('DataError', 'The store has a key path, so it takes no key.');
  if (!key && keyPath === null && !autoIncrement) raise('DataError', 'The store needs a key.');
  const clone = cloneFor(state.queue, args[0]);
  state.queue.checkActive();
  if (keyPath !== null) {
    const value = dataOf(clone);
    const found = evaluate(value, keyPath);
    if (found !== undefined || !autoIncrement || !canInject(value, keyPath)) key = keyOf(found);
  }
  return ask(objectStore, storing(state, clone, key, overwrite));
}

function findIndex(objectStore, name) {
  const index = indexesOf(stateOf(objectStore).store).find((each) => each.name === `${name}`);
  return index ?? raise('NotFoundError', `The store has no index '${name}'.`);
}

class IDBIndex extends Source {
  get objectStore() {
    return stateOf(this).objectStore;
  }

  get unique() {
    return stateOf(this).schema.unique;
  }

  get multiEntry() {
    return stateOf(this).schema.multiEntry;
  }
}

class IDBObjectStore extends Source {
  get transaction() {
    return stateOf(this).transaction;
  }

  get autoIncrement() {
    return stateOf(this).store.autoIncrement;
  }

  get indexNames() {
    return namesOf(indexesOf(stateOf(this).store));
  }

  put(...args) {
    return write(this, args, true);
  }

  add(...args) {
    return write(this, args, false);
  }

  delete(...args) {
    required(args, 1, 'delete');
    const { queue, store } = checkWrite(this);
    const range = select(args[0]);
    return ask(this, () => void host.delete(queue.handle, store.handle, ...range));
  }

  clear() {
    const { queue, store } = checkWrite(this);
    return ask(this, () => void host.delete(queue.handle, store.handle, '', ABOVE));
  }

  index(name) {
    const state = checkExists(this);
    if (state.queue.state === 'finished') raise('InvalidStateError', 'The transaction has finished.');
    const index = findIndex(this, name);
    if (!state.indexes.has(index)) {
      state.indexes.set(index, new IDBIndex(INTERNAL, { ...state, objectStore: this }, index, state.store));
    }
    return state.indexes.get(index);
  }

  createIndex(...args) {
    required(args, 2, 'createIndex');
    const [name, keyPath, options] = [`${args[0]}`, toKeyPath(args[1]), dictionary(args[2])];
    const { queue, store } = checkUpgrade(this);
    if (this.indexNames.contains(name)) raise('ConstraintError', `The index '${name}' exists.`);
    checkKeyPath(keyPath);
    const settings = { keyPath, unique: !!options.unique, multiEntry: !!options.multiEntry };
    if (settings.multiEntry && Array.isArray(keyPath)) {
      raise('InvalidAccessError', 'A multiEntry index cannot have a list as its key path.');
    }
    const index = { name, ...settings, isNew: true };
    store.indexes.push(index);
    queue.undo.push(() => Object.assign(index, { deleted: true }));
    queue.add(null, () => {
      index.handle = host.createIndex(queue.handle, store.handle, name, JSON.stringify(settings), index.unique);
      for (const entry of host.scan(queue.handle, store.handle, '', ABOVE, false, Number.MAX_SAFE_INTEGER)) {
        host.list(queue.handle, index.handle, entry.primaryKey, entry.value, indexKeys(valueOfEntry(entry), index));
      }
    });
    return this.index(name);
  }

  deleteIndex(name) {
    const { queue, store } = checkUpgrade(this);
    const index = Object.assign(findIndex(this, name), { deleted: true });
    queue.undo.push(() => Object.assign(index, { deleted: false }));
    queue.add(null, () => host.deleteIndex(queue.handle, store.handle, index.handle));
  }
}

module.exports = { ...interfaces({ IDBObjectStore, IDBIndex }), cloneFor, storing };
