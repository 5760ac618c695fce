const host = require('java:idb');
const { dataOf } = require('../deserialize.cjs');
const { raise } = require('../dom-exception.cjs');
const { INTERNAL, STATE, attributes, interfaces, internalOnly, required, stateOf, unsigned } = require('../idl.cjs');
const { evaluate } = require('./key-path.cjs');
const { ABOVE, decode, encode, keyOf } = require('./keys.cjs');
const { cloneFor, storing } = require('./object-store.cjs');
const { ask, checkExists, scan, valueOfEntry } = require('./source.cjs');

/** Moves `count` entries on, after narrowing the range to `target` and beyond. Gives the request's result. */
function move(cursor, count, target) {
  const state = stateOf(cursor);
  const source = stateOf(state.source);
  const { backwards, unique, range } = state;
  if (target && backwards && target + ABOVE < range[1]) range[1] = target + ABOVE;
  if (target && !backwards && target > range[0]) range[0] = target;
  let entry;
  for (let i = 0; i < count; i++) {
    [entry] = scan(source, range, backwards, 1);
    if (!entry) break;
    if (backwards && unique) [entry] = scan(source, [entry.key, entry.key + ABOVE], false, 1);
    const position = unique ? entry.key : entry.key + entry.primaryKey;
    if (backwards) range[1] = position;
    else range[0] = position + ABOVE;
  }
  state.entry = entry;
  state.key = entry && decode(entry.key);
  state.primaryKey = entry && decode(entry.primaryKey);
  state.value = entry && state.withValue ? valueOfEntry(entry) : undefined;
  return entry ? cursor : null;
}

function checkUsable(cursor, writes) {
  const { source, entry, withValue } = cursor[STATE];
  const owner = stateOf(source);
  owner.queue.checkActive();
  if (writes && owner.mode === 'readonly') raise('ReadOnlyError', 'The transaction is read-only.');
  checkExists(source);
  if (!entry) raise('InvalidStateError', 'The cursor is moving, or is past its end.');
  if (writes && !withValue) raise('InvalidStateError', 'A key cursor cannot write.');
  return owner;
}

function moveOn(cursor, count, target, current) {
  const { backwards, request, source } = cursor[STATE];
  if (target && (backwards ? target >= current : target <= current)) {
    raise('DataError', 'The key is not ahead of the cursor.');
  }
  cursor[STATE].entry = null;
  stateOf(source).queue.add(request, () => move(cursor, count, target));
}

class IDBCursor {
  constructor(token, state) {
    internalOnly(token);
    this[STATE] = state;
  }

  advance(count) {
    if (unsigned(count, 2 ** 32 - 1) === 0) throw new TypeError('A cursor advances by at least 1.');
    checkUsable(this, false);
    moveOn(this, unsigned(count));
  }

  continue(key) {
    checkUsable(this, false);
    moveOn(this, 1, key === undefined ? null : keyOf(key), this[STATE].entry.key);
  }

  continuePrimaryKey(key, primaryKey) {
    const { schema, store, queue } = stateOf(this.source);
    queue.checkActive();
    checkExists(this.source);
    if (schema === store || this[STATE].unique) {
      raise('InvalidAccessError', 'continuePrimaryKey needs an index cursor that shows duplicates.');
    }
    checkUsable(this, false);
    const { entry } = this[STATE];
    moveOn(this, 1, keyOf(key) + keyOf(primaryKey), entry.key + entry.primaryKey);
  }

  update(...args) {
    required(args, 1, 'update');
    const owner = checkUsable(this, true);
    const key = this[STATE].entry.primaryKey;
    const clone = cloneFor(owner.queue, args[0]);
    const { keyPath } = owner.store;
    if (keyPath !== null && encode(evaluate(dataOf(clone), keyPath)) !== key) {
      raise('DataError', "The value's key is not the cursor's.");
    }
    return ask(this.source, storing(owner, clone, key, true), this);
  }

  delete() {
    const { queue, store } = checkUsable(this, true);
    const key = this[STATE].entry.primaryKey;
    return ask(this.source, () => void host.delete(queue.handle, store.handle, key, key + ABOVE), this);
  }
}
attributes(IDBCursor.prototype, ['source', 'direction', 'key', 'primaryKey', 'request']);

class IDBCursorWithValue extends IDBCursor {}
attributes(IDBCursorWithValue.prototype, ['value']);

function openCursor(source, range, direction, withValue) {
  const [backwards, unique] = [direction.startsWith('prev'), direction.endsWith('unique')];
  const state = { source, range, direction, withValue, backwards, unique };
  const cursor = new (withValue ? IDBCursorWithValue : IDBCursor)(INTERNAL, state);
  state.request = ask(source, () => move(cursor, 1));
  return state.request;
}

module.exports = { ...interfaces({ IDBCursor, IDBCursorWithValue }), openCursor };
