// The reads that object stores and indexes have in common. Their `schema` is this connection's record
// of the store or index, and its `handle` is Java's, which exists once the queue has reached its creation.
const host = require('java:idb');
const { dataOf } = require('../deserialize.cjs');
const { raise } = require('../dom-exception.cjs');
const { INTERNAL, STATE, internalOnly, oneOf, required, stateOf, unsigned } = require('../idl.cjs');
const { select } = require('./key-range.cjs');
const { decode } = require('./keys.cjs');
const { IDBRequest } = require('./request.cjs');

const DIRECTIONS = ['next', 'nextunique', 'prev', 'prevunique'];
const valueOfEntry = (entry) => dataOf(entry.value);
const keyOfEntry = (entry) => decode(entry.primaryKey);
const scan = ({ queue, schema }, range, backwards, limit) =>
  Array.from(host.scan(queue.handle, schema.handle, range[0], range[1], backwards, limit));

function askFirst(source, args, project) {
  required(args, 1, 'get');
  const state = checkRead(source);
  const range = select(args[0]);
  return ask(source, () => scan(state, range, false, 1).map(project)[0]);
}

function askAll(source, first, second, project) {
  const { query, count, direction = 'next' } = first?.constructor === Object ? first : { query: first, count: second };
  const limit = unsigned(count ?? 0, 2 ** 32 - 1) || Number.MAX_SAFE_INTEGER;
  const way = oneOf(direction, DIRECTIONS);
  const state = checkRead(source);
  const range = select(query, true);
  return ask(source, () => {
    if (way === 'next') return scan(state, range, false, limit).map(project);
    const all = scan(state, range, false, Number.MAX_SAFE_INTEGER);
    const entries = all.filter((entry, i) => way === 'prev' || entry.key !== all[i - 1]?.key);
    return (way === 'nextunique' ? entries : entries.reverse()).slice(0, limit).map(project);
  });
}

function askCursor(source, query, direction, withValue) {
  const way = oneOf(direction, DIRECTIONS);
  checkRead(source);
  return require('./cursor.cjs').openCursor(source, select(query, true), way, withValue);
}

class Source {
  /** `store` is the schema itself, or that of an index's store. */
  constructor(token, owner, schema, store = schema) {
    internalOnly(token);
    const keyPath = Array.isArray(schema.keyPath) ? [...schema.keyPath] : schema.keyPath;
    this[STATE] = { ...owner, schema, store, keyPath, indexes: new Map() };
  }

  get name() {
    return this[STATE].schema.name;
  }

  set name(value) {
    const name = `${value}`;
    const { schema, store, scope, queue } = checkUpgrade(this);
    if (name === schema.name) return;
    if ((schema === store ? scope() : store.indexes).some((each) => each.name === name && !each.deleted)) {
      raise('ConstraintError', `The name '${name}' is taken.`);
    }
    const before = schema.name;
    schema.name = name;
    if (!schema.isNew) queue.undo.push(() => Object.assign(schema, { name: before }));
    queue.add(null, () => host.rename(queue.handle, schema.handle, name));
  }

  get keyPath() {
    return this[STATE].keyPath;
  }

  get(...args) {
    return askFirst(this, args, valueOfEntry);
  }

  getKey(...args) {
    return askFirst(this, args, keyOfEntry);
  }

  getAll(query, count) {
    return askAll(this, query, count, valueOfEntry);
  }

  getAllKeys(query, count) {
    return askAll(this, query, count, keyOfEntry);
  }

  count(query) {
    const { queue, schema } = checkRead(this);
    const range = select(query, true);
    return ask(this, () => host.count(queue.handle, schema.handle, ...range));
  }

  openCursor(query, direction = 'next') {
    return askCursor(this, query, direction, true);
  }

  openKeyCursor(query, direction = 'next') {
    return askCursor(this, query, direction, false);
  }
}

require('../missing.cjs').missingMembers(Source.prototype, 'IndexedDB', ['getAllRecords']);

function checkExists(source) {
  const state = stateOf(source);
  if (state.schema.deleted || state.store.deleted) raise('InvalidStateError', `'${source.name}' was deleted.`);
  return state;
}

function checkRead(source) {
  checkExists(source).queue.checkActive();
  return stateOf(source);
}

function checkWrite(source) {
  if (checkRead(source).mode === 'readonly') raise('ReadOnlyError', 'The transaction is read-only.');
  return stateOf(source);
}

function checkUpgrade(source) {
  if (stateOf(source).mode !== 'versionchange') raise('InvalidStateError', 'Only an upgrade can change the schema.');
  return checkRead(source);
}

/** Queues an operation, and gives the request that will carry its result. */
function ask(source, operation, shownAs = source) {
  const { queue, transaction } = stateOf(source);
  return queue.add(new IDBRequest(INTERNAL, shownAs, transaction), operation);
}

module.exports = { Source, checkExists, checkWrite, checkUpgrade, ask, scan, valueOfEntry };
