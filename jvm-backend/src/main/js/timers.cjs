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

const FRAME = 1000 / 60;
const frames = new Map();
let lastFrame = 0;
let isFrameDue = false;

/** A hidden page draws nothing, so its callbacks wait until it is shown. */
function planFrame() {
  if (isFrameDue || frames.size === 0 || !host.isVisible()) return;
  isFrameDue = true;
  host.setTimer(drawFrame, FRAME - (host.now() % FRAME) + 0.001, false);
}

function drawFrame() {
  isFrameDue = false;
  if (!host.isVisible()) return;
  const time = host.now();
  for (const id of [...frames.keys()]) {
    host.afterJobs(() => {
      const callback = frames.get(id);
      if (frames.delete(id)) guarded(callback, [time])();
    });
  }
}

function checkCallback(callback, what) {
  if (typeof callback !== 'function') throw new TypeError(`${what} needs a function.`);
  return callback;
}

module.exports = {
  planFrame,
  requestAnimationFrame(callback) {
    frames.set(++lastFrame, checkCallback(callback, 'requestAnimationFrame'));
    planFrame();
    return lastFrame;
  },
  cancelAnimationFrame: (id) => void frames.delete(id),
  requestIdleCallback(callback) {
    const deadline = { didTimeout: false, timeRemaining: () => Math.max(0, end - host.now()) };
    const end = host.now() + 50;
    return host.setTimer(guarded(checkCallback(callback, 'requestIdleCallback'), [deadline]), 1, false);
  },
  cancelIdleCallback: clear,
  setTimeout: (callback, delay, ...args) => host.setTimer(guarded(callback, args), delay | 0, false),
  setInterval: (callback, delay, ...args) => host.setTimer(guarded(callback, args), delay | 0, true),
  clearTimeout: clear,
  clearInterval: clear,
  queueMicrotask(callback) {
    Promise.resolve().then(guarded(checkCallback(callback, 'queueMicrotask'), []));
  },
};
