const host = require('java:realm');
const { attributes, dictionary, interfaces, required } = require('./idl.cjs');

let stateOf;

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
  #state;

  static {
    stateOf = (event) => event.#state;
  }

  constructor(...args) {
    required(args, 1, 'Event');
    const type = `${args[0]}`;
    const { bubbles, cancelable, composed } = dictionary(args[1]);
    this.#state = {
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
    return this.#state.target;
  }

  get returnValue() {
    return !this.#state.defaultPrevented;
  }

  set returnValue(value) {
    if (!value) this.preventDefault();
  }

  initEvent(type, bubbles, cancelable) {
    if (this.#state.eventPhase !== 0) return;
    Object.assign(this.#state, {
      type: `${type}`,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      defaultPrevented: false,
    });
  }

  composedPath() {
    return [...this.#state.path];
  }

  preventDefault() {
    if (this.#state.cancelable && !this.#state.passive) this.#state.defaultPrevented = true;
  }

  stopPropagation() {
    this.#state.stopped = true;
  }

  stopImmediatePropagation() {
    this.#state.stopped = this.#state.stoppedAtOnce = true;
  }
}

attributes(Event.prototype, stateOf, [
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
      for (const key in defaults) {
        stateOf(this)[key] = init[key] === undefined ? defaults[key] : init[key];
      }
    }
  };
  Object.defineProperty(type, 'name', { value: name });
  attributes(type.prototype, stateOf, Object.keys(defaults));
  return interfaces({ [name]: type })[name];
}

module.exports = { ...interfaces({ Event }), stateOf, eventType };
