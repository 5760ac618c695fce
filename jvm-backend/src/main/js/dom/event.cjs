// What happy-dom's events extend: our own Event, with the internal names that its elements read.
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const { Event } = require('../event.cjs');
const { STATE } = require('../idl.cjs');

for (const name of ['defaultPrevented', 'eventPhase', 'target', 'type']) {
  Object.defineProperty(Event.prototype, PropertySymbol[name], {
    get() {
      return this[STATE][name];
    },
  });
}

module.exports = { default: Event };
