const { eventType } = require('./event.cjs');

const { stateOf } = require('./idl.cjs');

const TYPES = {
  CustomEvent: { detail: null },
  ErrorEvent: { message: '', filename: '', lineno: 0, colno: 0, error: undefined },
  HashChangeEvent: { oldURL: '', newURL: '' },
  IDBVersionChangeEvent: { oldVersion: 0, newVersion: null },
  MessageEvent: { data: null, origin: '', lastEventId: '', source: null, ports: Object.freeze([]) },
  PageTransitionEvent: { persisted: false },
  PopStateEvent: { state: null },
  ProgressEvent: { lengthComputable: false, loaded: 0, total: 0 },
  PromiseRejectionEvent: { promise: undefined, reason: undefined },
  StorageEvent: { key: null, oldValue: null, newValue: null, url: '', storageArea: null },
};

function create(name) {
  const type = eventType(name, TYPES[name]);
  if (name === 'CustomEvent') {
    type.prototype.initCustomEvent = function (eventName, bubbles, cancelable, detail = null) {
      this.initEvent(eventName, bubbles, cancelable);
      stateOf(this).detail = detail;
    };
  }
  return type;
}

for (const name of Object.keys(TYPES)) {
  let type;
  Object.defineProperty(module.exports, name, {
    get() {
      type ??= create(name);
      return type;
    },
  });
}
