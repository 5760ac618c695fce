// The page's `document`. It starts with only its lifecycle, and turns into the DOM's when a script wants anything else.
const host = require('java:page');
const realm = require('java:realm');
const { PARENT } = require('./dispatch.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');

const loading = { readyState: 'loading', currentScript: null };

const document = {
  get hidden() {
    return !realm.isVisible();
  },
  get visibilityState() {
    return realm.isVisible() ? 'visible' : 'hidden';
  },
  get prerendering() {
    return realm.isPrerendering();
  },
  get readyState() {
    return loading.readyState;
  },
  get currentScript() {
    return loading.currentScript;
  },
  get baseURI() {
    return host.base();
  },
  get URL() {
    return realm.url();
  },
  get cookie() {
    return host.cookies();
  },
  set cookie(text) {
    host.setCookie(`${text}`);
  },
  defaultView: globalThis,
  wasDiscarded: false,
  hasFocus: () => realm.isVisible(),
  [PARENT]: globalThis,
};
eventHandlers(document, ['prerenderingchange', 'readystatechange', 'visibilitychange']);
if (realm.warnsOfFreezing()) eventHandlers(document, ['freeze', 'resume']);

const needsDom = (target, key) => typeof key === 'string' && key !== 'then' && !(key in target);
const withDom = () => require('./dom/document.cjs').document;

Object.setPrototypeOf(
  document,
  new Proxy(Object.create(EventTarget.prototype), {
    has: (target, key) => key in (needsDom(target, key) ? withDom() : target),
    get: (target, key, self) => Reflect.get(needsDom(target, key) ? withDom() : target, key, self),
    set: (target, key, value, self) => Reflect.set(needsDom(target, key) ? withDom() : target, key, value, self),
    getPrototypeOf: () => Object.getPrototypeOf(withDom()),
  }),
);

module.exports = { document, loading };
