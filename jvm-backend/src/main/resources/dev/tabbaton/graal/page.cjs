// The global scope of a page, which has a document's lifecycle and none of its DOM.
const host = require('java:realm');
const { Event } = require('./event.cjs');
const { PARENT, fire, isHeard } = require('./dispatch.cjs');
const { EventTarget, eventHandlers, watchListeners } = require('./event-target.cjs');
const types = require('./event-types.cjs');
const { completeScope, define, expose, refuse } = require('./globals.cjs');
const { interfaces } = require('./idl.cjs');

let readyState = 'interactive';

class Document extends EventTarget {
  title = '';
  currentScript = null;

  get hidden() {
    return !host.isVisible();
  }

  get visibilityState() {
    return this.hidden ? 'hidden' : 'visible';
  }

  get prerendering() {
    return host.isPrerendering();
  }

  get readyState() {
    return readyState;
  }

  get baseURI() {
    return host.url();
  }

  get URL() {
    return host.url();
  }

  get [PARENT]() {
    return globalThis;
  }

  hasFocus() {
    return !this.hidden;
  }
}
eventHandlers(Document.prototype, ['freeze', 'prerenderingchange', 'resume', 'visibilitychange']);
for (const name of [
  'body',
  'cookie',
  'getElementById',
  'getElementsByTagName',
  'head',
  'querySelector',
  'querySelectorAll',
]) {
  Object.defineProperty(Document.prototype, name, { get: () => require('./missing.cjs').missing(`document.${name}`) });
}
for (const name of ['createElement', 'documentElement']) {
  Object.defineProperty(Document.prototype, name, { get: () => require('./frame.cjs')[name] });
}

const document = new Document();
completeScope('Window');
define('Document', interfaces({ Document }).Document);
define('document', document);
define('opener', null);
for (const name of ['window', 'top', 'parent']) define(name, globalThis);
eventHandlers(globalThis, ['beforeunload', 'load', 'pagehide', 'pageshow', 'storage', 'unload']);
expose('./event-types.cjs', ['PageTransitionEvent', 'StorageEvent']);
expose('./web-storage.cjs', ['localStorage', 'sessionStorage', 'Storage']);
if (host.has('sharedWorker')) expose('./worker.cjs', ['SharedWorker']);
refuse(['alert', 'history', 'MutationObserver', 'open', 'postMessage', 'requestAnimationFrame', 'requestIdleCallback']);
watchListeners(globalThis, 'unload', (any) => host.keepOutOfCache(any));

/** Most pages listen for few of their lifecycle's events, so the others are never made. */
function announce(target, type, init, then) {
  if (!isHeard(target, type)) return then?.();
  const Type = 'persisted' in init ? types.PageTransitionEvent : Event;
  fire(target, new Type(type, init), then);
}

function loaded() {
  announce(document, 'DOMContentLoaded', { bubbles: true }, () => {
    readyState = 'complete';
    announce(globalThis, 'load', {}, () => announce(globalThis, 'pageshow', { persisted: false }));
  });
}

module.exports = {
  /** Runs the page's module. `done` hears null, or what went wrong. */
  start(url, done) {
    const finish = (error) => host.task(() => done(error));
    if (url === null) return finish(null);
    host.task(loaded);
    import(url).then(
      () => finish(null),
      (error) => {
        require('./errors.cjs').reportError(error);
        finish(require('./errors.cjs').describe(error));
      },
    );
  },
  BEFORE_UNLOAD: () => announce(globalThis, 'beforeunload', { cancelable: true }),
  PAGE_HIDE(persisted) {
    announce(globalThis, 'pagehide', { persisted }, () => persisted || announce(globalThis, 'unload', {}));
  },
  PAGE_SHOW: (persisted) => announce(globalThis, 'pageshow', { persisted }),
  ACTIVATE: () => announce(document, 'prerenderingchange', {}),
  FREEZE: () => announce(document, 'freeze', {}),
  RESUME: () => announce(document, 'resume', {}),
  VISIBILITY_CHANGE: () => announce(document, 'visibilitychange', { bubbles: true }),
};
