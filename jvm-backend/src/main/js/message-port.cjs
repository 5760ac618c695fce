const host = require('java:messages');
const { deserialize } = require('./deserialize.cjs');
const { fire } = require('./dispatch.cjs');
const { EventTarget, eventHandlers } = require('./event-target.cjs');
const { MessageEvent } = require('./event-types.cjs');
const { INTERNAL, interfaces, internalOnly, required } = require('./idl.cjs');
const { serialize, transferList } = require('./serialize.cjs');

/** The arguments of `postMessage`, sent from one of Java's endpoints. */
function post(end, args, sender) {
  required(args, 1, 'postMessage');
  const clone = serialize(args[0], transferList(args[1]), sender);
  if (end) host.post(end, clone);
}

/** Turns each clone that arrives into a message event. */
function receiver(target, origin = '') {
  return (clone) => fire(target, new MessageEvent('message', { ...deserialize(clone), origin }));
}

let isTransferable;
let detach;

class MessagePort extends EventTarget {
  /** Null once it is closed or transferred. */
  #end;

  static {
    isTransferable = (port) => #end in port && port.#end !== null;
    detach = (port) => {
      const end = port.#end;
      port.#end = null;
      return end;
    };
  }

  constructor(token, end) {
    internalOnly(token);
    super();
    this.#end = end;
  }

  postMessage(...args) {
    post(this.#end, args, this);
  }

  start() {
    if (this.#end) host.start(this.#end, receiver(this));
  }

  close() {
    if (this.#end) host.close(detach(this));
  }
}
eventHandlers(MessagePort.prototype, ['message'], (port) => port.start());
eventHandlers(MessagePort.prototype, ['messageerror']);

const portOf = (end) => new MessagePort(INTERNAL, end);

class MessageChannel {
  #ports = Array.from(host.pipe(), portOf);

  get port1() {
    return this.#ports[0];
  }

  get port2() {
    return this.#ports[1];
  }
}

module.exports = { ...interfaces({ MessagePort, MessageChannel }), isTransferable, detach, portOf, post, receiver };
