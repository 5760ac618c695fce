// Each target's listeners, and an event's way through them.
const host = require('java:realm');
const { stateOf } = require('./idl.cjs');

/** A getter for the next target that an event bubbles to. */
const PARENT = Symbol.for('emulated.parent');
/** In place of PARENT, a method that gives an event's whole way up, and beside it the `target` seen at each stop. */
const PATH = Symbol.for('emulated.path');
/** A method that gives the `on…` handler for a type, on a target that keeps those itself. */
const HANDLER = Symbol.for('emulated.handler');
const registries = new WeakMap();

function registryOf(target = globalThis) {
  let registry = registries.get(target);
  if (!registry) {
    registry = { listeners: [], handlers: new Map() };
    registries.set(target, registry);
  }
  return registry;
}

function find(target, type, callback, capture) {
  return registryOf(target).listeners.find(
    (each) => each.type === type && each.callback === callback && each.capture === capture,
  );
}

function remove(target, listener) {
  if (!listener) return;
  const registry = registryOf(target);
  listener.removed = true;
  registry.listeners = registry.listeners.filter((each) => each !== listener);
  registry.onChange?.(listener.type);
}

function add(target, listener) {
  const registry = registryOf(target);
  registry.listeners = [...registry.listeners, listener];
  registry.onChange?.(listener.type);
}

/** Goes down the path for the capturing listeners, and then up it, one listener at a time. */
class Dispatch {
  threw = false;
  seenTargets = null;
  listeners = [];
  next = 0;

  constructor(target, event, isTrusted) {
    let path = [];
    if (target[PATH]) [path, this.seenTargets] = target[PATH](event);
    else for (let each = target; each; each = each[PARENT]) path.push(each);
    this.event = event;
    this.state = Object.assign(stateOf(event), { target, isTrusted, path });
    // From -length to -1 is the way down, and from 0 the way up.
    this.stop = -path.length - 1;
  }

  /** Calls one listener. False, with the event at rest again, if none was left. */
  step() {
    const { state } = this;
    do {
      while (this.next < this.listeners.length && !state.stoppedAtOnce) {
        const listener = this.listeners[this.next++];
        if (listener.type === state.type && listener.capture === this.stop < 0 && !listener.removed) {
          this.notify(listener);
          return true;
        }
      }
    } while (this.moveOn());
    Object.assign(state, { eventPhase: 0, currentTarget: null, path: [], stopped: false, stoppedAtOnce: false });
    return false;
  }

  moveOn() {
    const { state } = this;
    const stop = ++this.stop;
    if (state.stopped || stop >= (state.bubbles ? state.path.length : 1)) return false;
    const index = stop < 0 ? -stop - 1 : stop;
    state.currentTarget = state.path[index];
    if (this.seenTargets) state.target = this.seenTargets[index];
    state.eventPhase = state.currentTarget === state.target ? 2 : stop < 0 ? 1 : 3;
    this.listeners = registries.get(state.currentTarget)?.listeners ?? [];
    const callback = stop >= 0 && state.currentTarget[HANDLER]?.(state.type);
    if (callback) this.listeners = [...this.listeners, { type: state.type, callback, capture: false }];
    this.next = 0;
    return true;
  }

  notify(listener) {
    const { state, event } = this;
    if (listener.once) remove(state.currentTarget, listener);
    state.passive = listener.passive;
    try {
      if (typeof listener.callback === 'function') listener.callback.call(state.currentTarget, event);
      else listener.callback.handleEvent(event);
    } catch (error) {
      this.threw = true;
      require('./errors.cjs').reportError(error);
    }
    state.passive = false;
  }
}

/** Calls every listener now, from inside a script. False if one prevented the default. */
function dispatch(target, event, isTrusted = true) {
  const steps = new Dispatch(target, event, isTrusted);
  while (steps.step());
  return !event.defaultPrevented;
}

/**
 * Dispatches as the event loop does, with promise jobs run after each listener. So it must be the
 * last thing in its task, and `then` hears whether a listener threw.
 */
function fire(target, event, then) {
  const steps = new Dispatch(target, event, true);
  const step = () => (steps.step() ? host.afterJobs(step) : then?.(steps.threw));
  step();
}

/** Whether an event of this type would meet a listener. */
function isHeard(target, type) {
  for (let each = target; each; each = each[PARENT]) {
    if (each[HANDLER]?.(type)) return true;
    for (const listener of registries.get(each)?.listeners ?? []) if (listener.type === type) return true;
  }
  return false;
}

module.exports = { HANDLER, PARENT, PATH, isHeard, registryOf, find, add, remove, dispatch, fire };
