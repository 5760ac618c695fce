const { eventType } = require('./event.cjs');

const TYPES = {
  CustomEvent: { detail: null },
  ErrorEvent: { message: '', filename: '', lineno: 0, colno: 0, error: undefined },
  IDBVersionChangeEvent: { oldVersion: 0, newVersion: null },
  MessageEvent: { data: null, origin: '', lastEventId: '', source: null, ports: Object.freeze([]) },
  PageTransitionEvent: { persisted: false },
  PromiseRejectionEvent: { promise: undefined, reason: undefined },
  StorageEvent: { key: null, oldValue: null, newValue: null, url: '', storageArea: null },
};

for (const name in TYPES) {
  let type;
  Object.defineProperty(module.exports, name, {
    get() {
      type ??= eventType(name, TYPES[name]);
      return type;
    },
  });
}
