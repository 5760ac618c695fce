// As much of an empty iframe as a page needs to reach the locks that follow a clearing of site data.
const { EventTarget } = require('./event-target.cjs');
const { missing } = require('./missing.cjs');

const frames = new WeakSet();

/** Any member that `known` lacks says that it is not emulated. */
const partial = (what, known) =>
  new Proxy(known, {
    get: (target, key) =>
      key in target || typeof key === 'symbol' || key === 'then' ? target[key] : missing(what)[key],
  });

function createElement(tag) {
  if (tag !== 'iframe') missing('document.createElement')();
  const events = new EventTarget();
  const contentWindow = partial("A frame's window", {
    navigator: { locks: require('./locks.cjs').locksOfFrame() },
    indexedDB: globalThis.indexedDB,
    addEventListener: events.addEventListener.bind(events),
  });
  const frame = partial('An iframe', { contentWindow, remove() {} });
  frames.add(frame);
  return frame;
}

const documentElement = partial('document.documentElement', {
  append: (node) => void (frames.has(node) || missing('document.documentElement')()),
});

module.exports = { createElement, documentElement };
