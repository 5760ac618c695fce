// The window as happy-dom sees it. It is not the global object, so what a page replaces there changes nothing here.
// Nothing is laid out or drawn, so every size but the window's is zero.
const realm = require('java:realm');
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { notEmulated } = require('../dom-exception.cjs');
const { original } = require('../globals.cjs');
const { interfaces } = require('../idl.cjs');

const { files, needWindow } = require('build:dom');

const nothing = () => {};

/** What we do for these elements, in place of happy-dom's own browser. */
const ADAPTERS = {
  __proto__: null,
  HTMLIFrameElement: (type) => require('./frames.cjs').adapt(type),
  HTMLImageElement: (type) => require('./loaders.cjs').whenConnected(type, nothing),
  HTMLLinkElement: (type) => require('./links.cjs').adapt(type),
  HTMLScriptElement: (type) => require('./scripts.cjs').adapt(type),
};

function load(name) {
  const type = require(files[name]).default;
  if (name === 'CSS') return new type();
  if (needWindow.includes(name)) type.prototype[PropertySymbol.window] = window;
  if (type.prototype && !(Symbol.toStringTag in type.prototype)) interfaces({ [name]: type });
  ADAPTERS[name]?.(type);
  return type;
}

const MADE_ON_DEMAND = {
  __proto__: null,
  document: () => require('../document.cjs').document,
  customElements: () => new window.CustomElementRegistry(window),
  screen: () => new window.Screen(),
  [PropertySymbol.customElementReactionStack]: () =>
    new (require('happy-dom/lib/custom-element/CustomElementReactionStack.js').default)(window),
};

const members = {
  ...{ Error, SyntaxError, TypeError },
  ...{ innerWidth: 1280, innerHeight: 720, outerWidth: 1280, outerHeight: 720, devicePixelRatio: 1 },
  ...{ scrollX: 0, scrollY: 0, pageXOffset: 0, pageYOffset: 0, scroll: nothing, scrollBy: nothing, scrollTo: nothing },
  DOMException: require('./exception.cjs').default,
  name: '',
  closed: false,
  focus: nothing,
  addEventListener: (...args) => globalThis.addEventListener(...args),
  removeEventListener: (...args) => globalThis.removeEventListener(...args),
  getSelection: () => window.document.getSelection(),
  matchMedia: (media) => new window.MediaQueryList({ window, media }),
  getComputedStyle: (element) =>
    new window.CSSStyleDeclaration(PropertySymbol.illegalConstructor, window, { element, computed: true }),
  /** A link was clicked. */
  open(url, target) {
    if (!/^_(self|top|parent)$/.test(target)) throw notEmulated('Opening a link in a new tab');
    if (/^https?:/.test(url)) require('../history.cjs').navigate(url);
    else if (url.startsWith('javascript:')) realm.task(() => require('./scripts.cjs').runAddress(url));
  },
  [PropertySymbol.mutationObservers]: [],
  [PropertySymbol.querySelectorCache]: new Map(),
  [PropertySymbol.dispatchError]: (error) => require('../errors.cjs').reportError(error),
  [PropertySymbol.evaluateScript]: (code) => realm.evaluate(code),
};

function find(name) {
  if (name in MADE_ON_DEMAND) return MADE_ON_DEMAND[name]();
  return original(name) ?? (Object.hasOwn(files, name) ? load(name) : undefined);
}

const window = Object.setPrototypeOf(
  members,
  new Proxy(
    {},
    {
      get(_, name) {
        // FormData is the DOM's, though workers have it too.
        const value = name === 'FormData' ? load(name) : find(name);
        Object.defineProperty(members, name, { value });
        return value;
      },
    },
  ),
);

module.exports = { window };
