const host = require('java:realm');

function guarded(callback, args) {
  return () => {
    try {
      if (typeof callback === 'function') callback.apply(globalThis, args);
      else host.evaluate(`${callback}`);
    } catch (error) {
      require('./errors.cjs').reportError(error);
    }
  };
}

const clear = (id) => void host.clearTimer(id | 0);

module.exports = {
  setTimeout: (callback, delay, ...args) => host.setTimer(guarded(callback, args), delay | 0, false),
  setInterval: (callback, delay, ...args) => host.setTimer(guarded(callback, args), delay | 0, true),
  clearTimeout: clear,
  clearInterval: clear,
  queueMicrotask(callback) {
    if (typeof callback !== 'function') throw new TypeError('queueMicrotask needs a function.');
    Promise.resolve().then(guarded(callback, []));
  },
};
