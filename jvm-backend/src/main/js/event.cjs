const host = require('java:realm');
const { STATE, attributes, dictionary, interfaces, required, stateOf } = require('./idl.cjs');

// As in browsers, it is an own property of each event, so that a script cannot forge it.
const trust = Object.getOwnPropertyDescriptor(
  {
    get isTrusted() {
      return stateOf(this).isTrusted;
    },
  },
  'isTrusted',
);
trust.configurable = false;

class Event {
  constructor(...args) {
    required(args, 1, 'Event');
    const type = `${args[0]}`;
    const { bubbles, cancelable, composed } = dictionary(args[1]);
    this[STATE] = {
      type,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      composed: !!composed,
      timeStamp: host.now(),
      target: null,
      currentTarget: null,
      eventPhase: 0,
      path: [],
      isTrusted: false,
      defaultPrevented: false,
      stopped: false,
      stoppedAtOnce: false,
      passive: false,
    };
    Object.defineProperty(this, 'isTrusted', trust);
  }

  get srcElement() {
    return this[STATE].target;
  }

  get returnValue() {
    return !this[STATE].defaultPrevented;
  }

  set returnValue(value) {
    if (!value) this.preventDefault();
  }

  initEvent(type, bubbles, cancelable) {
    if (this[STATE].eventPhase !== 0) return;
    Object.assign(this[STATE], {
      type: `${type}`,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      defaultPrevented: false,
    });
  }

  get cancelBubble() {
    return this[STATE].stopped;
  }

  set cancelBubble(value) {
    if (value) this[STATE].stopped = true;
  }

  composedPath() {
    return [...this[STATE].path];
  }

  preventDefault() {
    if (this[STATE].cancelable && !this[STATE].passive) this[STATE].defaultPrevented = true;
  }

  stopPropagation() {
    this[STATE].stopped = true;
  }

  stopImmediatePropagation() {
    this[STATE].stopped = this[STATE].stoppedAtOnce = true;
  }
}

attributes(Event.prototype, [
  'type',
  'bubbles',
  'cancelable',
  'composed',
  'timeStamp',
  'target',
  'currentTarget',
  'eventPhase',
  'defaultPrevented',
]);
for (const holder of [Event, Event.prototype]) {
  Object.assign(holder, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
}

/** A subclass whose only additions are read-only attributes, given here with their defaults. */
function eventType(name, defaults) {
  const type = class extends Event {
    constructor(...args) {
      super(...args);
      const init = dictionary(args[1]);
      for (const key of Object.keys(defaults)) {
        stateOf(this)[key] = init[key] === undefined ? defaults[key] : init[key];
      }
    }
  };
  Object.defineProperty(type, 'name', { value: name });
  attributes(type.prototype, Object.keys(defaults));
  return interfaces({ [name]: type })[name];
}

module.exports = { ...interfaces({ Event }), eventType };
