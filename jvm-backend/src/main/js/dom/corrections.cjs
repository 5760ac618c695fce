// Where happy-dom differs from browsers in what ordinary apps do.
const { window } = require('./window.cjs');
require('./selectors.cjs');

/** These take any value as its text, where happy-dom takes 0 for nothing or fails on a number. */
for (const [type, name] of [
  ['DocumentFragment', 'textContent'],
  ['Element', 'innerHTML'],
  ['Element', 'textContent'],
  ['HTMLElement', 'innerText'],
]) {
  const { set } = Object.getOwnPropertyDescriptor(window[type].prototype, name);
  Object.defineProperty(window[type].prototype, name, {
    set(value) {
      const isEmpty = value === null || (value === undefined && name === 'textContent');
      set.call(this, isEmpty ? '' : `${value}`);
    },
  });
}

require('./handlers.cjs').complete(window.HTMLElement, ['close', 'keypress', 'load', 'reset', 'submit', 'toggle']);
