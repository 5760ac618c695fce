// What Web IDL does for every interface: tags, argument checks and conversions.
const host = require('java:realm');

// Each context has its own private names and plain symbols, so GraalJS cannot cache the layout of an object that has
// one. The classes that are used most keep to registered symbols, which all contexts share.
/** What an instance keeps to itself. */
const STATE = Symbol.for('emulated.state');
/** Marks the prototype of an object that structured clone must not treat as plain data. */
const PLATFORM = Symbol.for('emulated.platform');
/** A method that gives `[file, kind, data, attachment]`, which that file's `revive` undoes. */
const SERIALIZE = Symbol.for('emulated.serialize');
/** Java's memory, on a SharedArrayBuffer. */
const SHARED = Symbol.for('emulated.shared');
/** The first argument of a constructor that scripts may not call. */
const INTERNAL = Symbol('internal');

function interfaces(classes) {
  for (const [name, { prototype }] of Object.entries(classes)) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
    Object.defineProperty(prototype, PLATFORM, { value: true });
  }
  return classes;
}

function internalOnly(token) {
  if (token !== INTERNAL) throw new TypeError('Illegal constructor');
}

function required(args, count, what) {
  if (args.length < count) {
    throw new TypeError(`${what} needs ${count} argument(s), but got ${args.length}.`);
  }
}

const stateOf = (instance) => instance[STATE];
const isObject = (value) => Object(value) === value;
const usvString = (value) => `${value}`.toWellFormed();

function dictionary(value) {
  if (value != null && !isObject(value)) throw new TypeError('The options must be an object.');
  return value ?? {};
}

function sequence(value, convert = (element) => element) {
  if (!isObject(value)) throw new TypeError('The value is not a sequence.');
  const elements = [];
  for (const element of value) elements.push(convert(element));
  return elements;
}

function oneOf(value, allowed) {
  const text = `${value}`;
  if (!allowed.includes(text)) throw new TypeError(`'${text}' is not one of ${allowed.join(', ')}.`);
  return text;
}

/** An `[EnforceRange]` unsigned integer. */
function unsigned(value, max = Number.MAX_SAFE_INTEGER) {
  const integer = Math.trunc(+value);
  if (!(integer >= 0 && integer <= max)) throw new TypeError(`${value} is not from 0 to ${max}.`);
  return integer + 0;
}

const isBufferSource = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value);

/** A view of the same memory. */
function viewOf(source) {
  if (source?.[SHARED]) return new Uint8Array(source);
  if (!isBufferSource(source)) throw new TypeError('The value is not an ArrayBuffer or a view.');
  if (source instanceof ArrayBuffer) return new Uint8Array(source.detached ? 0 : source);
  if (source.buffer.detached) return new Uint8Array(0);
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}

/** Copies bytes to Java, which gives a handle on the copy. */
function toHost(source) {
  const view = viewOf(source);
  return host.copyIn(view.buffer, view.byteOffset, view.length);
}

/** A view of Java's bytes, which cannot be transferred. */
const viewOfHost = (bytes) => new Uint8Array(new ArrayBuffer(bytes));

/** Copies Java's bytes into an `ArrayBuffer`. */
const fromHost = (bytes) => new Uint8Array(viewOfHost(bytes)).buffer;

/** Runs `work` in a later task, as the browser's storage operations do. */
function inTask(work) {
  return new Promise((resolve, reject) => {
    host.task(() => {
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      }
    });
  });
}

/** Calls a Java function whose last two arguments hear its outcome. */
const later = (call, ...args) => new Promise((resolve, reject) => call(...args, resolve, reject));

/** Gives `target` a getter for each of `names`, read from its state. */
function attributes(target, names) {
  for (const name of names) {
    Object.defineProperty(target, name, {
      get() {
        return this[STATE][name];
      },
      enumerable: true,
      configurable: true,
    });
  }
}

module.exports = {
  STATE,
  PLATFORM,
  SERIALIZE,
  SHARED,
  INTERNAL,
  interfaces,
  internalOnly,
  required,
  stateOf,
  isObject,
  usvString,
  dictionary,
  sequence,
  oneOf,
  unsigned,
  isBufferSource,
  viewOf,
  toHost,
  fromHost,
  viewOfHost,
  inTask,
  later,
  attributes,
};
