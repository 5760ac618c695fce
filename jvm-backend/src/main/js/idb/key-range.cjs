const { raise } = require('../dom-exception.cjs');
const { INTERNAL, interfaces, internalOnly, required } = require('../idl.cjs');
const { ABOVE, decode, keyOf } = require('./keys.cjs');

let boundsOf;

function keysOf(args, count) {
  required(args, count, 'IDBKeyRange');
  return args.slice(0, count).map(keyOf);
}

class IDBKeyRange {
  #lower;
  #upper;
  #lowerOpen;
  #upperOpen;

  static {
    boundsOf = (range) => [
      range.#lower ? range.#lower + (range.#lowerOpen ? ABOVE : '') : '',
      range.#upper ? range.#upper + (range.#upperOpen ? '' : ABOVE) : ABOVE,
    ];
  }

  constructor(token, lower, upper, lowerOpen, upperOpen) {
    internalOnly(token);
    [this.#lower, this.#upper, this.#lowerOpen, this.#upperOpen] = [lower, upper, !!lowerOpen, !!upperOpen];
  }

  static only(...args) {
    const [key] = keysOf(args, 1);
    return new IDBKeyRange(INTERNAL, key, key);
  }

  static lowerBound(...args) {
    return new IDBKeyRange(INTERNAL, keysOf(args, 1)[0], null, args[1], true);
  }

  static upperBound(...args) {
    return new IDBKeyRange(INTERNAL, null, keysOf(args, 1)[0], true, args[1]);
  }

  static bound(...args) {
    const [lower, upper] = keysOf(args, 2);
    if (lower > upper || (lower === upper && (args[2] || args[3]))) raise('DataError', 'The range is empty.');
    return new IDBKeyRange(INTERNAL, lower, upper, args[2], args[3]);
  }

  get lower() {
    return this.#lower ? decode(this.#lower) : undefined;
  }

  get upper() {
    return this.#upper ? decode(this.#upper) : undefined;
  }

  get lowerOpen() {
    return this.#lowerOpen;
  }

  get upperOpen() {
    return this.#upperOpen;
  }

  includes(...args) {
    const [key] = keysOf(args, 1);
    const [from, to] = boundsOf(this);
    return from <= key && key < to;
  }
}

/** The entries that a key or a range selects: from the first string up to, but without, the second. */
function select(query, allowsAll = false) {
  if (query instanceof IDBKeyRange) return boundsOf(query);
  if (query == null && allowsAll) return ['', ABOVE];
  const key = keyOf(query);
  return [key, key + ABOVE];
}

module.exports = { ...interfaces({ IDBKeyRange }), select };
