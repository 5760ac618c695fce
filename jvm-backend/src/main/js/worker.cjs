// A worker, as the context that started it sees it.
const messages = require('java:messages');
const host = require('java:workers');
const { Event } = require('./event.cjs');
const { fire } = require('./dispatch.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { dictionary, interfaces, oneOf, required } = require('./idl.cjs');
const { portOf, post, receiver } = require('./message-port.cjs');

function settings(url, options) {
  const { name = '', type = 'classic' } = dictionary(options);
  return [`${url}`, `${name}`, oneOf(type, ['classic', 'module']) === 'module'];
}

/** A script that did not load gives a bare event, with no message. */
function errorListener(worker) {
  return (message, description) => {
    if (message === null) return fire(worker, new Event('error', { cancelable: true }));
    const event = new (require('./event-types.cjs').ErrorEvent)('error', { message, error: null, cancelable: true });
    fire(worker, event, () => {
      if (!event.defaultPrevented) require('./errors.cjs').reportEvent({ message, error: null }, description);
    });
  };
}

class Worker extends EventTarget {
  #context;
  #end;

  constructor(...args) {
    required(args, 1, 'Worker');
    super();
    [this.#context, this.#end] = host.start(...settings(args[0], args[1]), errorListener(this));
    messages.start(this.#end, receiver(this));
  }

  postMessage(...args) {
    post(this.#end, args);
  }

  terminate() {
    messages.close(this.#end);
    host.terminate(this.#context);
  }
}
eventHandlers(Worker.prototype, ['error', 'message', 'messageerror']);

class SharedWorker extends EventTarget {
  #port;

  constructor(...args) {
    required(args, 1, 'SharedWorker');
    super();
    const options = typeof args[1] === 'string' ? { name: args[1] } : args[1];
    this.#port = portOf(host.connect(...settings(args[0], options), errorListener(this)));
  }

  get port() {
    return this.#port;
  }
}
eventHandlers(SharedWorker.prototype, ['error']);

module.exports = interfaces({ Worker, SharedWorker });
