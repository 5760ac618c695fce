const host = require('java:realm');
const { Event, stateOf } = require('./event.cjs');
const { interfaces, isObject, required } = require('./idl.cjs');

/** A getter for the next target that an event bubbles to. */
const PARENT = Symbol('parent');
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

class EventTarget {
  addEventListener(...args) {
    required(args, 2, 'addEventListener');
    const [type, callback, options] = args;
    const { capture, once, passive, signal } = isObject(options) ? options : { capture: options };
    if (signal !== undefined) require('./abort.cjs').checkSignal(signal);
    if (callback == null || signal?.aborted || find(this, `${type}`, callback, !!capture)) return;
    const listener = { type: `${type}`, callback, capture: !!capture, once, passive: !!passive };
    add(this, listener);
    if (signal) require('./abort.cjs').whenAborted(signal, () => remove(this, listener));
  }

  removeEventListener(type, callback, options) {
    const capture = isObject(options) ? options.capture : options;
    remove(this, find(this, `${type}`, callback, !!capture));
  }

  dispatchEvent(event) {
    if (!(event instanceof Event)) throw new TypeError('dispatchEvent needs an Event.');
    if (event.eventPhase !== 0) {
      require('./dom-exception.cjs').raise('InvalidStateError', 'The event is being dispatched.');
    }
    return dispatch(this ?? globalThis, event, false);
  }
}

/** Yields after each listener, and returns whether one threw. */
function* dispatching(target, event, isTrusted) {
  const state = Object.assign(stateOf(event), { target, isTrusted, path: [] });
  for (let each = target; each; each = each[PARENT]) state.path.push(each);
  const down = state.path.toReversed().map((each) => [each, true]);
  const up = (state.bubbles ? state.path : [target]).map((each) => [each, false]);
  let threw = false;
  for (const [current, capture] of [...down, ...up]) {
    if (state.stopped) break;
    state.currentTarget = current;
    state.eventPhase = current === target ? 2 : capture ? 1 : 3;
    for (const listener of registryOf(current).listeners) {
      if (listener.removed || listener.type !== state.type || listener.capture !== capture) continue;
      if (listener.once) remove(current, listener);
      state.passive = listener.passive;
      try {
        if (typeof listener.callback === 'function') listener.callback.call(current, event);
        else listener.callback.handleEvent(event);
      } catch (error) {
        threw = true;
        require('./errors.cjs').reportError(error);
      }
      state.passive = false;
      yield;
      if (state.stoppedAtOnce) break;
    }
  }
  Object.assign(state, { eventPhase: 0, currentTarget: null, path: [] });
  state.stopped = state.stoppedAtOnce = false;
  return threw;
}

/** Calls every listener now, from inside a script. False if one prevented the default. */
function dispatch(target, event, isTrusted = true) {
  Array.from(dispatching(target, event, isTrusted));
  return !event.defaultPrevented;
}

/**
 * Dispatches as the event loop does, with promise jobs run after each listener. So it must be the
 * last thing in its task, and `then` hears whether a listener threw.
 */
function fire(target, event, then) {
  const steps = dispatching(target, event, true);
  const step = () => {
    const { done, value } = steps.next();
    if (done) then?.(value);
    else host.afterJobs(step);
  };
  step();
}

function callHandler(target, handler, event) {
  if (target === globalThis && event.type === 'error' && 'lineno' in event) {
    const { message, filename, lineno, colno, error } = event;
    if (handler.call(target, message, filename, lineno, colno, error) === true) event.preventDefault();
  } else if (handler.call(target, event) === false) {
    event.preventDefault();
  }
}

/** Defines the `on…` attributes. */
function eventHandlers(holder, types, onSet) {
  for (const type of types) {
    Object.defineProperty(holder, `on${type}`, {
      get() {
        return registryOf(this).handlers.get(type)?.handler ?? null;
      },
      set(handler) {
        const { handlers } = registryOf(this);
        if (typeof handler !== 'function') {
          remove(this, handlers.get(type));
          handlers.delete(type);
        } else if (handlers.has(type)) {
          handlers.get(type).handler = handler;
        } else {
          const callback = (event) => callHandler(this, listener.handler, event);
          const listener = { type, callback, capture: false, handler };
          handlers.set(type, listener);
          add(this, listener);
        }
        onSet?.(this, type);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

/** Tells `listener` whether `target` has any listener of this type, each time that may change. */
function watchListeners(target, type, listener) {
  const registry = registryOf(target);
  registry.onChange = (changed) => {
    if (changed === type) listener(registry.listeners.some((each) => each.type === type));
  };
}

module.exports = { ...interfaces({ EventTarget }), PARENT, dispatch, fire, eventHandlers, watchListeners };
