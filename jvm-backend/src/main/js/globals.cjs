// Fills the global object. Each name loads its file when a script first reads it.
const host = require('java:realm');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { interfaces, internalOnly } = require('./idl.cjs');

const engineWebAssembly = globalThis.WebAssembly;
const FILES = {
  'abort.cjs': ['AbortController', 'AbortSignal'],
  'base64.cjs': ['atob', 'btoa'],
  'blob.cjs': ['Blob', 'File'],
  'broadcast-channel.cjs': ['BroadcastChannel'],
  'console.cjs': ['console'],
  'crypto.cjs': ['crypto', 'Crypto'],
  'deserialize.cjs': ['structuredClone'],
  'dom-exception.cjs': ['DOMException', 'QuotaExceededError'],
  'errors.cjs': ['reportError'],
  'event.cjs': ['Event'],
  'event-target.cjs': ['EventTarget'],
  'event-types.cjs': [
    'CustomEvent',
    'ErrorEvent',
    'IDBVersionChangeEvent',
    'MessageEvent',
    'ProgressEvent',
    'PromiseRejectionEvent',
  ],
  'fetch.cjs': ['fetch', 'Request', 'Response'],
  'file-reader.cjs': ['FileReader'],
  'form-data.cjs': ['FormData'],
  'headers.cjs': ['Headers'],
  'idb/cursor.cjs': ['IDBCursor', 'IDBCursorWithValue'],
  'idb/database.cjs': ['IDBDatabase'],
  'idb/factory.cjs': ['indexedDB', 'IDBFactory'],
  'idb/key-range.cjs': ['IDBKeyRange'],
  'idb/object-store.cjs': ['IDBIndex', 'IDBObjectStore'],
  'idb/request.cjs': ['IDBOpenDBRequest', 'IDBRequest'],
  'idb/string-list.cjs': ['DOMStringList'],
  'idb/transaction.cjs': ['IDBTransaction'],
  'location.cjs': ['location', 'Location', 'origin'],
  'message-port.cjs': ['MessageChannel', 'MessagePort'],
  'navigator.cjs': ['navigator', 'Navigator'],
  'performance.cjs': ['performance', 'Performance'],
  'streams.cjs': [
    'ByteLengthQueuingStrategy',
    'CountQueuingStrategy',
    'ReadableStream',
    'ReadableStreamBYOBReader',
    'ReadableStreamDefaultReader',
    'TransformStream',
    'WritableStream',
    'WritableStreamDefaultWriter',
  ],
  'timers.cjs': ['clearInterval', 'clearTimeout', 'queueMicrotask', 'setInterval', 'setTimeout'],
  'url.cjs': ['URL', 'URLSearchParams'],
  'wasm.cjs': ['WebAssembly'],
  'xml-http-request.cjs': ['XMLHttpRequest'],
};
const NOT_EMULATED = [
  'caches',
  'CompressionStream',
  'DecompressionStream',
  'EventSource',
  'OffscreenCanvas',
  'TextDecoderStream',
  'TextEncoderStream',
  'WebSocket',
];

/** The file of each global that has one. */
const homes = { __proto__: null };

function define(name, value) {
  Object.defineProperty(globalThis, name, { __proto__: null, value, writable: true, configurable: true });
  return value;
}

function lazy(name, load) {
  Object.defineProperty(globalThis, name, {
    get: () => define(name, load()),
    set: (value) => define(name, value),
    configurable: true,
  });
}

function expose(file, names) {
  for (const name of names) {
    homes[name] = file;
    lazy(name, () => require(file)[name]);
  }
}

/** A global as it was before any page could replace it. */
const original = (name) => (name in homes ? require(homes[name])[name] : undefined);

function refuse(names) {
  for (const name of names) lazy(name, () => require('./missing.cjs').missing(name));
}

/** Makes the global object an instance of the last of these interfaces, each of which extends the one before. */
function becomeInstanceOf(names) {
  let type = EventTarget;
  for (const name of names) {
    type = class extends type {
      constructor() {
        internalOnly();
        super();
      }
    };
    define(name, Object.defineProperty(interfaces({ [name]: type })[name], 'name', { value: name }));
  }
  delete globalThis[Symbol.toStringTag];
  Object.setPrototypeOf(globalThis, type.prototype);
}

// Browsers report a rejection ahead of any task that is queued later, so it does not race with those here either.
globalThis.Graal.setUnhandledPromiseRejectionHandler((reason, promise) => {
  host.afterJobs(() => require('./errors.cjs').reportRejection(reason, promise));
});
// Neither the engine's own globals nor shared memory, which needs cross-origin isolation, are on a plain page.
for (const name of ['Graal', 'SharedArrayBuffer']) delete globalThis[name];
for (const name of ['asyncDispose', 'dispose']) {
  if (!Symbol[name]) Object.defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`) });
}

// The libraries look among the built-ins for the browser's globals too.
Object.setPrototypeOf(builtIns, new Proxy({}, { get: (_, name) => original(name) }));

define('self', globalThis);
define('emulatedBrowser', Object.freeze({ hang: () => host.hang() }));
eventHandlers(globalThis, ['error', 'unhandledrejection']);
for (const file of Object.keys(FILES)) expose(file, FILES[file]);
refuse(NOT_EMULATED);

/** Adds what depends on the kind of context and its origin. The rest of this file runs before those are known. */
function completeScope(...interfaceNames) {
  const kind = host.kind();
  define('isSecureContext', host.isSecure());
  if (define('crossOriginIsolated', host.isIsolated())) require('./shared-memory.cjs').install();
  if (host.has('locks')) expose('locks.cjs', ['Lock', 'LockManager']);
  if (host.has('opfs')) {
    expose('opfs/handles.cjs', ['FileSystemDirectoryHandle', 'FileSystemFileHandle', 'FileSystemHandle']);
    expose('opfs/writable.cjs', ['FileSystemWritableFileStream']);
    if (kind === 'WORKER') expose('opfs/sync-handle.cjs', ['FileSystemSyncAccessHandle']);
  }
  if (kind !== 'SHARED_WORKER') expose('worker.cjs', ['Worker']);
  becomeInstanceOf(interfaceNames);
}

module.exports = { define, expose, original, refuse, completeScope, engineWebAssembly };
