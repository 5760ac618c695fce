const host = require('java:storage');
const { INTERNAL, interfaces, internalOnly, required } = require('./idl.cjs');

const areas = new WeakMap();

function texts(args, count, what) {
  required(args, count, what);
  return args.slice(0, count).map((each) => `${each}`);
}

class Storage {
  constructor(token) {
    internalOnly(token);
  }

  get length() {
    return host.keys(areas.get(this)).length;
  }

  key(...args) {
    required(args, 1, 'key');
    return host.keys(areas.get(this))[args[0] >>> 0] ?? null;
  }

  getItem(...args) {
    return host.get(areas.get(this), ...texts(args, 1, 'getItem'));
  }

  setItem(...args) {
    host.set(areas.get(this), ...texts(args, 2, 'setItem'));
  }

  removeItem(...args) {
    host.remove(areas.get(this), ...texts(args, 1, 'removeItem'));
  }

  clear() {
    host.clear(areas.get(this));
  }
}

/** Items are also properties, unless the prototype has that name. */
function storageOf(area) {
  const isName = (target, key) => typeof key === 'string' && !(key in target);
  const item = (target, key) => (isName(target, key) ? host.get(area, key) : null);
  const store = (key, value) => {
    host.set(area, key, `${value}`);
    return true;
  };
  const storage = new Proxy(new Storage(INTERNAL), {
    get: (target, key, self) => item(target, key) ?? Reflect.get(target, key, self),
    has: (target, key) => key in target || (isName(target, key) && host.has(area, key)),
    set: (target, key, value) => (typeof key === 'string' ? store(key, value) : Reflect.set(target, key, value)),
    defineProperty: (target, key, property) =>
      typeof key === 'string' ? store(key, property.value) : Reflect.defineProperty(target, key, property),
    deleteProperty(target, key) {
      if (isName(target, key)) host.remove(area, key);
      return Reflect.deleteProperty(target, key);
    },
    ownKeys: (target) => [...host.keys(area), ...Reflect.ownKeys(target)],
    getOwnPropertyDescriptor(target, key) {
      const value = item(target, key);
      if (value === null) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
  });
  areas.set(storage, area);
  return storage;
}

const localStorage = storageOf(host.local());

/** Another tab changed localStorage. */
function changed(key, oldValue, newValue, url) {
  const { StorageEvent } = require('./event-types.cjs');
  const event = new StorageEvent('storage', { key, oldValue, newValue, url, storageArea: localStorage });
  require('./dispatch.cjs').fire(globalThis, event);
}

module.exports = { ...interfaces({ Storage }), localStorage, sessionStorage: storageOf(host.session()), changed };
