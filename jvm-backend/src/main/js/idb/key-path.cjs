const { raise } = require('../dom-exception.cjs');
const { SERIALIZE, isObject } = require('../idl.cjs');
const { encode } = require('./keys.cjs');

const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const BLOB_FIELDS = ['size', 'type', 'name', 'lastModified'];

/** The argument as a string or a list of them. */
const toKeyPath = (path) => (isObject(path) && path[Symbol.iterator] ? Array.from(path, String) : `${path}`);

function checkKeyPath(path) {
  const isValid = (text) => text === '' || text.split('.').every((name) => NAME.test(name));
  if (Array.isArray(path) ? path.length === 0 || !path.every(isValid) : !isValid(path)) {
    raise('SyntaxError', `'${path}' is not a valid key path.`);
  }
}

/** Undefined if there is nothing at the path. */
function evaluate(value, path) {
  if (Array.isArray(path)) {
    const parts = path.map((each) => evaluate(value, each));
    return parts.includes(undefined) ? undefined : parts;
  }
  let current = value;
  for (const name of path ? path.split('.') : []) {
    if (current == null) return undefined;
    if (!Object.hasOwn(current, name) && !(current[SERIALIZE] && BLOB_FIELDS.includes(name))) return undefined;
    current = current[name];
  }
  return current;
}

function canInject(value, path) {
  let current = value;
  for (const name of path.split('.').slice(0, -1)) {
    if (!isObject(current) || !Object.hasOwn(current, name)) break;
    current = current[name];
  }
  return isObject(current);
}

function inject(value, path, key) {
  const [name, ...rest] = path.split('.');
  const define = (child) =>
    Object.defineProperty(value, name, { value: child, writable: true, enumerable: true, configurable: true });
  if (rest.length === 0) return define(key);
  if (!Object.hasOwn(value, name)) define({});
  return inject(value[name], rest.join('.'), key);
}

/** The keys under which an index lists this value. */
function indexKeys(value, { keyPath, multiEntry }) {
  const found = evaluate(value, keyPath);
  const keys = (multiEntry && Array.isArray(found) ? found : [found]).map((each) => encode(each));
  return [...new Set(keys.filter(Boolean))];
}

module.exports = { toKeyPath, checkKeyPath, evaluate, canInject, inject, indexKeys };
