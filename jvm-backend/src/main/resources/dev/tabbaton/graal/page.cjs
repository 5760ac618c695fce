// The global scope of a page, which has a document's lifecycle and none of its DOM.
const host = require('java:realm');
const { Event } = require('./event.cjs');
const { PARENT, fire } = require('./dispatch.cjs');
const { EventTarget, eventHandlers, watchListeners } = require('./event-target.cjs');
const types = require('./event-types.cjs');
const { becomeInstanceOf, define, expose, refuse } = require('./globals.cjs');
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
eventHandlers(Document.prototype, ['freeze', 'resume', 'visibilitychange']);
for (const name of [
  'body',
  'cookie',
  'createElement',
  'documentElement',
  'getElementById',
  'getElementsByTagName',
  'head',
  'querySelector',
  'querySelectorAll',
]) {
  Object.defineProperty(Document.prototype, name, { get: () => require('./missing.cjs').missing(`document.${name}`) });
}

const document = new Document();
becomeInstanceOf('Window');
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

const transition = (type, persisted) => new types.PageTransitionEvent(type, { persisted });

function loaded() {
  fire(document, new Event('DOMContentLoaded', { bubbles: true }), () => {
    readyState = 'complete';
    fire(globalThis, new Event('load'), () => fire(globalThis, transition('pageshow', false)));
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
  BEFORE_UNLOAD: () => fire(globalThis, new Event('beforeunload', { cancelable: true })),
  PAGE_HIDE(persisted) {
    fire(globalThis, transition('pagehide', persisted), () => persisted || fire(globalThis, new Event('unload')));
  },
  PAGE_SHOW: (persisted) => fire(globalThis, transition('pageshow', persisted)),
  FREEZE: () => fire(document, new Event('freeze')),
  RESUME: () => fire(document, new Event('resume')),
  VISIBILITY_CHANGE: () => fire(document, new Event('visibilitychange', { bubbles: true })),
};
