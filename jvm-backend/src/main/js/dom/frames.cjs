// As much of an empty iframe as a page needs to reach the locks that follow a clearing of site data.
const { notEmulated } = require('../dom-exception.cjs');
const { EventTarget } = require('../event-target.cjs');
const { missing } = require('../missing.cjs');
const { whenConnected } = require('./loaders.cjs');

const windows = new WeakMap();

/** Any other member says that it is not emulated. */
function emptyWindow() {
  const events = new EventTarget();
  const known = {
    navigator: { locks: require('../locks.cjs').locksOfFrame() },
    indexedDB: require('../idb/factory.cjs').indexedDB,
    addEventListener: (...args) => events.addEventListener(...args),
  };
  return new Proxy(known, {
    get: (_, key) =>
      (key in known || typeof key === 'symbol' || key === 'then' ? known : missing("A frame's window"))[key],
  });
}

function adapt(HTMLIFrameElement) {
  whenConnected(HTMLIFrameElement, (frame) => {
    if (windows.has(frame)) return;
    windows.set(frame, emptyWindow());
    if (frame.matches('[src], [srcdoc]'))
      require('../console.cjs').console.warn(notEmulated('A page in a frame').message);
  });
  Object.defineProperty(HTMLIFrameElement.prototype, 'contentWindow', {
    get() {
      return windows.get(this) ?? null;
    },
  });
}

module.exports = { adapt };
