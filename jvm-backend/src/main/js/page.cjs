// The global scope of a page, and the events of its lifecycle.
const host = require('java:realm');
const { document, loading } = require('./document.cjs');
const { Event } = require('./event.cjs');
const { fire, isHeard } = require('./dispatch.cjs');
const { eventHandlers, watchListeners } = require('./event-target.cjs');
const types = require('./event-types.cjs');
const { completeScope, define, expose, refuse } = require('./globals.cjs');

completeScope('Window');
define('document', document);
define('opener', null);
for (const name of ['window', 'top', 'parent', 'frames']) define(name, globalThis);
Object.defineProperty(globalThis, 'location', {
  get: () => require('./location.cjs').location,
  set: (url) => require('./history.cjs').navigate(url),
});
eventHandlers(globalThis, ['beforeunload', 'load', 'pagehide', 'pageshow', 'storage', 'unload']);
expose('event-types.cjs', ['HashChangeEvent', 'PageTransitionEvent', 'PopStateEvent', 'StorageEvent']);
expose('history.cjs', ['history', 'History']);
expose('timers.cjs', ['cancelAnimationFrame', 'cancelIdleCallback', 'requestAnimationFrame', 'requestIdleCallback']);
expose('web-storage.cjs', ['localStorage', 'sessionStorage', 'Storage']);
expose('window-messages.cjs', ['postMessage']);
if (host.has('sharedWorker')) expose('worker.cjs', ['SharedWorker']);
refuse(['alert', 'confirm', 'open', 'prompt']);
watchListeners(globalThis, 'unload', (any) => host.keepOutOfCache(any));

// As in a browser, one link of the window's prototype chain answers for the names that it does not list: here, the DOM's.
const windowPrototype = Object.getPrototypeOf(globalThis);
const adopts = (target, key) => typeof key === 'string' && !(key in target) && require('./dom/names.cjs').adopt(key);
Object.setPrototypeOf(
  windowPrototype,
  new Proxy(Object.create(Object.getPrototypeOf(windowPrototype)), {
    has: (target, key) => key in target || adopts(target, key) || !!elementNamed(key),
    get: (target, key, self) =>
      adopts(target, key) ? globalThis[key] : (Reflect.get(target, key, self) ?? elementNamed(key)),
    set: (target, key, value, self) => Reflect.set(adopts(target, key) ? globalThis : target, key, value, self),
  }),
);

let isHtml = false;
const elementNamed = (id) => (isHtml && typeof id === 'string' && document.getElementById(id)) || undefined;

/** Most pages listen for few of their lifecycle's events, so the others are never made. */
function announce(target, type, init, then) {
  if (!isHeard(target, type)) return then?.();
  const Type = 'persisted' in init ? types.PageTransitionEvent : Event;
  fire(target, new Type(type, init), then);
}

function reach(readyState, then) {
  loading.readyState = readyState;
  announce(document, 'readystatechange', {}, then);
}

/** Once the page's scripts have run. */
function finishLoading(then) {
  const load = () =>
    announce(globalThis, 'load', {}, () => announce(globalThis, 'pageshow', { persisted: false }, then));
  announce(document, 'DOMContentLoaded', { bubbles: true }, () => reach('complete', load));
}

module.exports = {
  /** Runs a module as the script of an empty page. `done` hears null, or what went wrong. */
  runModule(url, done) {
    const finish = (error) => host.task(() => done(error));
    loading.readyState = 'interactive';
    if (url === null) return finish(null);
    host.task(() => finishLoading());
    import(url).then(
      () => finish(null),
      (error) => {
        require('./errors.cjs').reportError(error);
        finish(require('./errors.cjs').describe(error));
      },
    );
  },
  /** As in a browser, what its scripts throw goes to the console, and their top-level awaits are not waited for. */
  runHtml(html, done) {
    const { parse } = require('./dom/document.cjs');
    const { runScripts } = require('./dom/scripts.cjs');
    parse(html);
    isHtml = true;
    const finish = () => {
      if (document.activeElement === document.body) document.querySelector('[autofocus]')?.focus();
      finishLoading(() => done(null));
    };
    runScripts((then) => reach('interactive', then), finish);
  },
  BEFORE_UNLOAD: () => announce(globalThis, 'beforeunload', { cancelable: true }),
  PAGE_HIDE(persisted) {
    announce(globalThis, 'pagehide', { persisted }, () => persisted || announce(globalThis, 'unload', {}));
  },
  PAGE_SHOW: (persisted) => announce(globalThis, 'pageshow', { persisted }),
  ACTIVATE: () => announce(document, 'prerenderingchange', {}),
  FREEZE: () => announce(document, 'freeze', {}),
  RESUME: () => announce(document, 'resume', {}),
  VISIBILITY_CHANGE() {
    require('./timers.cjs').planFrame();
    const focus = () => announce(globalThis, host.isVisible() ? 'focus' : 'blur', {});
    announce(document, 'visibilitychange', { bubbles: true }, focus);
  },
};
