const { dispatch, find, add, remove, registryOf } = require('./dispatch.cjs');
const { Event } = require('./event.cjs');
const { interfaces, isObject, required, stateOf } = require('./idl.cjs');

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
    return dispatch(this ?? globalThis, event, !!stateOf(event).isTheUsers);
  }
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

module.exports = { ...interfaces({ EventTarget }), callHandler, eventHandlers, watchListeners };
